"""The check that ends a coding exercise."""

from collections.abc import Callable
from typing import Any

import numpy as np
from IPython.display import Markdown, display

KEY = "routebook_check"
"""Marks a check's output with its outcome, which the build reads."""


def check(
    answer: Any, expected: Any | Callable[[Any], bool], *, hint: str, rtol: float = 1e-6
) -> None:
    """Say whether ``answer`` is right, and give ``hint`` if it is not.

    ``expected`` is a value (numbers are compared to within ``rtol``) or a test of the answer.
    An answer that is still ``...`` has not been tried.
    """
    if answer is ... or (isinstance(answer, tuple | list) and any(a is ... for a in answer)):
        outcome, text = "blank", "**Not tried yet.** Replace the `...` above with your answer."
    else:
        outcome, text = "wrong", f"**Not yet.** {hint}"
        try:
            if expected(answer) if callable(expected) else _same(answer, expected, rtol):
                outcome, text = "right", "**✓ Right.**"
        except Exception as error:  # a student's answer can fail in any way, and deserves the hint
            text += f" (Trying your answer raised `{type(error).__name__}: {error}`.)"
    display(Markdown(text), metadata={KEY: outcome})


def _same(answer: Any, expected: Any, rtol: float) -> bool:
    ours, theirs = np.asarray(expected), np.asarray(answer)
    if ours.shape != theirs.shape:
        return False
    if ours.dtype.kind in "iuf":
        return np.allclose(theirs.astype(float), ours, rtol=rtol, atol=1e-12, equal_nan=True)
    return bool((ours == theirs).all())
