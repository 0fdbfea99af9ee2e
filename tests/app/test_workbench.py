from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from lstt_core import aggregated_lstt, lstt
from lstt_core.scenarios import SCENARIOS
from lstt_core.scenarios.examples import EXAMPLES
from lstt_core.workbench.link import read_link
from pages.ui.data.upload_slot import Slot
from tests.workbench.test_link import VERSION_1


def running(screen):
    return screen.session_state["remembered"]["workbench"][1].run


def has_player(screen):
    return "lstt_player" in [node.proto.component_name for node in screen.get("bidi_component")]


def press(screen, label):
    next(button for button in screen.button if button.label == label).click().run()
    assert not screen.exception


def test_it_opens_on_a_working_example(open_screen):
    screen = open_screen()
    x, y = SCENARIOS["shift"].draw(100, 100, seed=1)
    assert has_player(screen)
    assert running(screen).observed == pytest.approx(lstt(x, y, n_resamples=1, rng=1).statistic)


def test_new_data_is_separate_from_reshuffling(open_screen):
    screen = open_screen()
    first = running(screen)
    press(screen, "Reshuffle")
    second = running(screen)
    press(screen, "New data")
    third = running(screen)
    assert np.array_equal(first.statistic.samples.pooled, second.statistic.samples.pooled)
    assert first.seed != second.seed == third.seed
    assert not np.array_equal(second.statistic.samples.pooled, third.statistic.samples.pooled)


def test_every_scenario_and_example_opens_and_a_scenarios_grid_comes_and_goes(open_screen):
    screen = open_screen(query={"m": "20", "n": "20", "d": "1", "v": "1"})
    for key, scenario in SCENARIOS.items():
        screen.button_group(key="scenario").set_value(key).run()
        grid = running(screen).statistic.settings["sigma_scale"]
        assert not screen.exception and has_player(screen)
        assert grid[0] == scenario.grid_options.get("sigma_scale", [0.5])[0]
    screen.button_group(key="data-kind").set_value("example").run()
    for key, example in EXAMPLES.items():
        if not example.listed:
            assert example.title not in screen.selectbox(key="example").options
            continue
        screen.selectbox(key="example").set_value(key).run()
        assert not screen.exception and has_player(screen)
        assert set(example.columns[:6]) - {"pixel_0_0"} <= set(
            running(screen).statistic.samples.columns
        )


def test_a_typed_grid_stays_and_a_scenario_only_offers_its_own(open_screen):
    screen = open_screen(query={"m": "20", "n": "20", "v": "1"})
    screen.toggle(key="grids-typed").set_value(True).run()
    screen.text_input(key="sigma-text").set_value("0.3, 0.9").run()
    for scenario in ("blobs", "scale", "blobs"):
        screen.button_group(key="scenario").set_value(scenario).run()
        assert running(screen).statistic.settings["sigma_scale"] == [0.3, 0.9]
    press(screen, "Use this scenario's own grid")
    own = SCENARIOS["blobs"].grid_options["sigma_scale"]
    assert running(screen).statistic.settings["sigma_scale"] == list(own)


def test_other_tests_hide_the_classic_controls_and_give_them_back(open_screen):
    screen = open_screen()
    screen.selectbox(key="sigma-count").set_value(3).run()
    screen.selectbox(key="method").set_value("aggregated").run()
    labels = [widget.label for widget in (*screen.select_slider, *screen.toggle)]
    assert not any("σ" in label or "λ" in label for label in labels)
    x, y = SCENARIOS["shift"].draw(100, 100, seed=1)
    expected = aggregated_lstt(x, y, n_resamples=1, rng=1).statistic
    assert running(screen).observed == pytest.approx(expected)
    screen.selectbox(key="method").set_value("classic").run()
    assert running(screen).statistic.settings["sigma_scale"] == [0.5, 1, 2]


def test_a_bad_grid_hides_the_old_result_and_keeps_the_controls(open_screen):
    screen = open_screen()
    screen.toggle(key="grids-typed").set_value(True).run()
    screen.text_input(key="sigma-text").set_value("1, wide").run()
    assert "σ values" in screen.error[0].value and not has_player(screen)
    assert screen.text_input(key="lam-text").value == "0.01, 0.0316, 0.1, 0.316, 1"
    screen.text_input(key="sigma-text").set_value("1")
    screen.text_input(key="lam-text").set_value("0.1").run()
    assert not screen.exception and has_player(screen)
    assert any("too small" in note for note in running(screen).statistic.notes)


def test_the_level_and_the_number_of_shuffles_keep_the_run(open_screen):
    screen = open_screen(query={"m": "400", "n": "400", "test": "energy", "v": "1"})
    run = running(screen)
    screen.number_input(key="level").set_value(0.01)
    screen.number_input(key="shuffles").set_value(1999).run()
    assert running(screen) is run


@pytest.mark.parametrize(("query", "view"), VERSION_1.items())
def test_a_link_sets_every_control_and_is_shared_again_unchanged(open_screen, query, view):
    query = query.replace("talk=1", "talk=0")
    screen = open_screen(query=parse_qs(query))
    assert not screen.warning
    press(screen, "Share")
    assert read_link(parse_qs(urlsplit(screen.code[0].value).query)) == read_link(parse_qs(query))
    assert running(screen).seed == view.settings.seed


def test_a_damaged_link_opens_with_a_note_that_goes_with_the_first_change(open_screen):
    screen = open_screen(query={"m": "many", "n": "37", "axes": "7,7", "d": "3", "v": "1"})
    assert "(m)" in screen.warning[0].value and running(screen).statistic.samples.n == 37
    press(screen, "New data")
    assert not screen.warning
    assert running(screen).statistic.samples.n == 37


def test_an_upload_stays_out_of_the_link_and_its_code_gives_its_p(
    open_screen, tmp_path, monkeypatch, capsys
):
    values = np.random.default_rng(0).normal(size=(40, 2))
    lines = [
        f"{a:.3f};{b:.3f};{'**in**' if i % 2 else 'secret'}" for i, (a, b) in enumerate(values)
    ]
    text = "\n".join(["![i](u);it's;arm", *lines])
    (tmp_path / "mine.csv").write_text(text)
    slot = Slot("A")
    slot.load("mine.csv", text.encode())
    state = {"data-kind": "upload", "upload-A": slot, "upload-group": "arm", "shuffles": 39}
    screen = open_screen(state=state)
    assert any("` **in** `" in line.value for line in screen.markdown)

    press(screen, "Share")
    assert not any(word in screen.code[0].value for word in ("mine", "secret", "arm"))
    press(screen, "Code")
    monkeypatch.chdir(tmp_path)
    exec(screen.code[0].value, {})
    assert float(capsys.readouterr().out.split()[0]) == running(screen).result(39).pvalue


def test_impossible_choices_say_why(open_screen):
    screen = open_screen(query={"data": "example", "p": "Adelie", "q": "Adelie", "v": "1"})
    assert "same group" in screen.error[0].value and not has_player(screen)
    screen.selectbox(key="Q-penguins-species").set_value("Gentoo")
    screen.multiselect[0].set_value([]).run()
    assert "No column" in screen.error[0].value
