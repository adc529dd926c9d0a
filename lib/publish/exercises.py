"""The check that ends a coding exercise."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from IPython.display import Markdown, display

if TYPE_CHECKING:  # it takes a second to import
    from nbformat import NotebookNode

KEY = "routebook_check"
"""Marks a check's output with its outcome, which the build reads."""


def check(
    answer: Any, expected: Any | Callable[[Any], bool], *, hint: str, rtol: float = 1e-6
) -> None:
    """Say whether ``answer`` is right, and give ``hint`` if it is not.

    ``expected`` is a value (numbers are compared to within ``rtol``) or a test of the answer.
    A number may also be rounded: to three significant digits, or if it is below 1, to two digits or
    three decimals. An answer that is still ``...`` has not been tried.
    """
    if answer is ... or (isinstance(answer, tuple | list) and any(a is ... for a in answer)):
        outcome, text = "blank", "**Not tried yet.** Replace the `...` above with your answer."
    else:
        outcome, text = "wrong", f"**Not yet.** {hint}"
        try:
            if expected(answer) if callable(expected) else _same(answer, expected, rtol):
                outcome, text = "right", "**✓ Right.**"
            elif not callable(expected) and _same(answer, expected, rtol, digits=1):
                text += " (If you have only rounded, give more digits.)"
        except Exception as error:  # a student's answer can fail in any way, and deserves the hint
            text += f" (Trying your answer raised `{type(error).__name__}: {error}`.)"
    display(Markdown(text), metadata={KEY: outcome})


def outcomes(cell: "NotebookNode") -> set[str]:
    """What the checks in an executed cell found: ``blank``, ``wrong`` or ``right``."""
    return {one.metadata[KEY] for one in cell.outputs if KEY in one.get("metadata", {})}


def _same(answer: Any, expected: Any, rtol: float, digits: int = 3) -> bool:
    ours, theirs = np.asarray(expected), np.asarray(answer)
    if ours.shape != theirs.shape:
        return False
    if ours.dtype.kind not in "iuf":
        return bool((ours == theirs).all())
    theirs = theirs.astype(float)
    same = np.isclose(theirs, ours, rtol=rtol, atol=1e-12, equal_nan=True)
    is_count = ours.dtype.kind != "f"
    return all(
        not is_count and given in _roundings(float(exact), digits)
        for given, exact in zip(theirs[~same], ours[~same], strict=True)
    )


def _roundings(exact: float, digits: int) -> set[float]:
    """The number to ``digits`` significant digits or more, and the ways to write a share."""
    found = {float(f"{exact:.{k}g}") for k in range(digits, 8)}
    return (found | {float(f"{exact:.2g}"), round(exact, 3)} if abs(exact) < 1 else found) - {0}
