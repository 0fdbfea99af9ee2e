"""Step 1: the question that a two-sample test answers."""

import streamlit as st

from lstt_core.lesson.figures import puzzle_figure
from lstt_core.lesson.simulations import LEVEL, PUZZLE_ROWS, Puzzle, puzzle, puzzle_pvalue
from pages.ui.common.widgets import next_seed
from pages.ui.lesson.frame import finding, lay_out, picture

ANSWERS = {False: "Same", True: "Different"}


def guess() -> None:
    controls, stage = lay_out(
        idea=f"""
        Two factories, **P** and **Q**, make the same part. You take {PUZZLE_ROWS} parts from each
        and measure two things. Here each part is a point. In a table it would be a *row*, with one
        *column* for each measurement.

        Two samples never match exactly, even if they come from the same distribution. A
        **two-sample test** asks whether they differ *by more than chance*. In the next fifteen
        minutes you will build such a test.
        """,
        task="Do these two samples come from the same distribution? Guess, and play a few rounds.",
        formula=r"""
        The sample $X$ has $m$ independent rows from a distribution $P$, and $Y$ has $n$ rows
        from $Q$. The **null hypothesis** $H_0$ says that the two distributions are equal. The
        alternative hypothesis $H_1$ says that they are not:

        $$
        H_0: P = Q \qquad H_1: P \ne Q
        $$

        Any difference counts: in centre, spread, correlation or shape.
        """,
    )
    guesses: list[bool] = st.session_state.setdefault("lesson-guesses", [])
    current = puzzle(st.session_state.setdefault("lesson-round", 0))
    revealed = current.number < len(guesses)
    with controls.container(horizontal=True):
        if revealed:
            st.button("Next round", on_click=next_seed, args=("lesson-round",))
        else:
            for differ, label in ANSWERS.items():
                st.button(label, on_click=_answer, args=(current.number, differ))
    with stage:
        picture(puzzle_figure(current, revealed), "clouds", "Two samples as clouds of points")
        if revealed:
            finding(_outcome(current, guesses))
        else:
            finding(
                f"**Round {current.number + 1}.** After you guess, the true distributions appear."
            )


def _answer(number: int, differ: bool) -> None:
    # A double click must not answer the next round as well.
    if len(st.session_state["lesson-guesses"]) == number:
        st.session_state["lesson-guesses"].append(differ)


def _outcome(current: Puzzle, guesses: list[bool]) -> str:
    truths = [puzzle(number).differ for number in range(len(guesses))]
    verdicts = [puzzle_pvalue(number) <= LEVEL for number in range(len(guesses))]
    yours, tests = (
        sum(answer == truth for answer, truth in zip(answers, truths, strict=True))
        for answers in (guesses, verdicts)
    )
    mark = "Right" if guesses[-1] == current.differ else "Not this time"
    truth = "P and Q differ" if current.differ else "P and Q are the same"
    verdict = "found a difference" if verdicts[-1] else "found no difference"
    return (
        f"**{mark}: {truth}.** {current.explanation} The test {verdict}.  \n"
        f"Right answers so far: you have {yours} of {len(guesses)}, and the test has {tests}."
    )
