"""Step 6: shuffles."""

from lstt_core.lesson import shuffling
from lstt_core.plots.playback.scene import Scene
from pages.ui.common.state import remember
from pages.ui.lesson.frame import lay_out
from pages.ui.player.live import live_run
from pages.ui.player.player import player


def shuffle() -> None:
    _, stage = lay_out(
        idea="""
        Back to two measurements. The fit is now a surface: orange where P is more common, blue
        where Q is. Is its PE more than chance?

        If P equals Q, the labels mean nothing, and any other labelling was just as likely. So
        **shuffle the labels**, tune and fit again, and note the PE. Many shuffles pile up into
        the **null distribution**: the PEs that chance alone gives.
        """,
        task="""Press **+1** a few times. The points stay put, and only their labels move. Then
        press **+100**. Do the shuffles often reach the observed PE?""",
        formula=r"""
        Pool the $m + n$ rows. For $b = 1, \dots, B$, deal them at random into $m$ and $n$, and
        repeat everything, cross-validation included:

        $$
        \widehat{\mathrm{PE}}_b = \widehat{\mathrm{PE}}(X_b, Y_b)
        $$

        If $P = Q$, the observed $\widehat{\mathrm{PE}}_0$ is just one more such value. Any bias
        in the estimate is in the shuffles too, so it does no harm.
        """,
    )
    live = live_run("lesson", "experiment", shuffling.start, shared=True)
    with stage:
        player(
            live,
            remember("lesson-scene", live, lambda: Scene(live.run)),
            key="lesson-shuffles",
            total=shuffling.SHUFFLES,
            autoplay=False,
            speed="slow",
            verdict=False,
        )
