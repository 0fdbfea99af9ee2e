"""The last card: the test in brief, and three questions on the usual misreadings."""

from dataclasses import dataclass

from pages.ui.common.state import kept
from pages.ui.lesson.frame import lay_out

CODE = """
import numpy as np
from lstt_core import aggregated_lstt, lstt

rng = np.random.default_rng(1)
x, y = rng.normal(0.5, 1, (100, 2)), rng.normal(0, 1, (100, 2))
print(lstt(x, y, rng=1).verdict())
print(aggregated_lstt(x, y, rng=1).verdict())
"""


@dataclass(frozen=True)
class Question:
    text: str
    replies: dict[str, str]  # to each answer
    right: str


QUESTIONS = (
    Question(
        "The p-value is 0.40. What have you learned?",
        {
            "P equals Q": "The test may have missed a difference. See step 7.",
            "No difference was detected": "There may still be one that these rows do not show.",
            "P equals Q with probability 40%": "It says how often chance gives such a PE, no more.",
        },
        right="No difference was detected",
    ),
    Question(
        "Of 99 shuffles, 4 reach the observed PE. What is the p-value?",
        {
            "0.04": "The real labels count as one more labelling.",
            "0.05": "It is (4 + 1) / (99 + 1).",
            "0.95": "Count the shuffles that reach the observed PE, not those below it.",
        },
        right="0.05",
    ),
    Question(
        "With a million rows, the p-value is 0.001. Is the difference large?",
        {
            "Yes": "So many rows can detect a tiny difference. See step 8.",
            "No": "It might be. The p-value does not say.",
            "You cannot tell yet": "For its size, look at the PE and at the ratio itself.",
        },
        right="You cannot tell yet",
    ),
)


def recap() -> None:
    _, stage = lay_out(
        idea="""
        1. P equals Q exactly when the **ratio** $p/q$ is 1 everywhere.
        2. **Fit** the ratio with bumps, and let cross-validation choose σ and λ.
        3. **PE** says how far the fit is from 1.
        4. **Shuffle** the labels and redo 2 and 3, many times.
        5. The **p-value** is the share of labellings that reach the observed PE.
        """,
        task="""Check yourself with the three questions. Then open the workbench, and run the
        test on real tables, your own files or points that you draw.""",
        formula=f"```python{CODE}```",
        heading="In Python",
    )
    for place, question in enumerate(QUESTIONS):
        box = stage.container(border=True, gap="xsmall", key=f"lesson-question-{place}")
        answer = box.radio(
            f"**{question.text}**",
            question.replies,
            index=None,
            horizontal=True,
            **kept(f"lesson-answer-{place}"),
        )
        if answer is not None:
            mark = ":green[**Right.**]" if answer == question.right else ":red[**Not quite.**]"
            box.markdown(f"{mark} {question.replies[answer]}")
