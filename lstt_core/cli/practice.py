"""`lstt practice`: the answers to a student's practice, for the teacher."""

import click

from lstt_core.cli.terminal import say
from lstt_core.lesson.practice import SHUFFLES, TESTS, deal, tidy_seed

TRUTHS = {"equal": "same", "tiny": "differ a little", "clear": "differ"}


@click.command("practice")
@click.argument("seeds", metavar="SEED...", nargs=-1, required=True)
def command(seeds: tuple[str, ...]) -> None:
    """Show the truth of each mystery pair that a SEED deals in the last step of Learn.

    Beside it is the p-value that the student gets from each test: the difference of means,
    Kolmogorov–Smirnov (ks), and the least-squares test (classic).
    """
    for place, seed in enumerate([tidy_seed(text) for text in seeds]):
        say("\n" * bool(place) + f"Seed {seed}")
        say(f"pair  {''.join(f'{test:9}' for test in TESTS)}truth")
        for number, mystery in enumerate(deal(seed), 1):
            pvalues = "".join(f"{mystery.run(test).result(SHUFFLES).pvalue:<9g}" for test in TESTS)
            say(f"{number:<6}{pvalues}{TRUTHS[mystery.case.kind]}: {mystery.case.truth}")
