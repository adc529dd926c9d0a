"""Verdicts on the papers' claims: given where the analysis is, gathered on one page."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import nbformat
from IPython.display import Markdown, display

KEY = "routebook_claim"
"""Marks an output that holds a finding."""

UNTESTABLE = "cannot be tested with this data"
NOT_RUN = "not run"


@dataclass(frozen=True)
class Finding:
    """One claim of a paper, and what became of it on one network."""

    key: str
    claim: str
    test: str
    figure: str
    verdict: str
    subject: str
    page: str = ""


def judge(
    key: str, *, claim: str, test: str, figure: str, checks: Iterable[object], subject: str = ""
) -> None:
    """Print a verdict on a paper's claim, and enter it in the ledger.

    Parameters
    ----------
    key
        A short name, the same wherever this claim is judged.
    claim, test, figure
        The claim in our words; the test, with its threshold and the reason for it; and what
        we measured, with its uncertainty.
    checks
        The outcome of the test in each case. The claim holds if all pass, holds partly if some
        do, and cannot be tested if there are none.
    subject
        The network judged, for a claim that is judged on several pages.
    """
    verdict = overall("holds" if passed else "does not hold" for passed in checks)
    text = (
        f"> **The paper's claim.** {claim}\n>\n> **Our test.** {test}\n>\n"
        f"> **We find.** {figure}\n>\n> **Verdict: {verdict}.**"
    )
    finding = Finding(key, claim, test, figure, verdict, subject)
    display(Markdown(text), metadata={KEY: asdict(finding)})


def overall(verdicts: Iterable[str]) -> str:
    """One verdict from those on several cases: theirs if they agree, and otherwise "partly"."""
    given = set(verdicts)
    judged = given - {UNTESTABLE, NOT_RUN}
    if not judged:
        return NOT_RUN if NOT_RUN in given else UNTESTABLE
    return judged.pop() if len(judged) == 1 else "partly"


def findings(executed: Path) -> list[Finding]:
    """Every finding in the executed notebooks under a folder."""
    found = []
    for path in sorted(executed.rglob("*.ipynb")):
        page = path.relative_to(executed).with_suffix("").as_posix()
        for cell in nbformat.read(path, as_version=4).cells:
            for output in cell.get("outputs", []):
                if KEY in output.get("metadata", {}):
                    found.append(Finding(**{**output.metadata[KEY], "page": page}))
    return found
