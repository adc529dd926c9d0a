"""Verdicts on the papers' claims: given where the analysis is, gathered on one page."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import Markdown, display

KEY = "routebook_claim"
"""Marks an output that holds a finding."""

UNDECIDED = "undecided"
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
    tally: str = ""
    """How many cases pass, in words."""
    share: Sequence[float] = (0, 1)
    """The least and the most that the share of passing cases may be."""
    ours: "Finding | None" = None
    """The same claim, tested on our own terms."""
    title: str = ""
    """That of the page."""

    @property
    def anchor(self) -> str:
        """The verdict's id on its page."""
        return "-".join(re.findall("[a-z0-9]+", f"verdict {self.key} {self.subject}".lower()))


def judge(
    key: str,
    *,
    claim: str,
    test: str,
    figure: str = "",
    checks: Iterable[object] = (),
    subject: str = "",
    sampled: bool = False,
    ours: tuple[str, Iterable[object]] | None = None,
    not_run: str = "",
) -> None:
    """Print a verdict on a paper's claim, and enter it in the ledger.

    The claim *holds* if every case passes, holds *partly* if at least half do, and otherwise
    *does not hold*. It is *undecided* if the cases that turn on the seed could change that, and
    cannot be tested if there are no cases.

    Parameters
    ----------
    key
        A short name, the same wherever this claim is judged.
    claim, test, figure
        The claim in our words; the test, on its authors' terms, with the threshold and the reason
        for it; and what we measured, with its uncertainty.
    checks
        The outcome in each case: true, false, or ``None`` if it turns on the seed, as
        :func:`exceeds` gives. A case may also be a list of its outcomes under several seeds.
    subject
        The network judged, for a claim that is judged on several pages.
    sampled
        Whether the cases are a sample, as countries are. The share that pass then gets a 95%
        interval, and the claim is undecided if that reaches across one half.
    ours
        A second test, on our own terms: what it is and finds, and its checks. It is graded
        beside the verdict, which it does not change.
    not_run
        Why the test could not be run, if so.
    """
    verdict, tally, share = _weigh(() if not_run else checks, sampled)
    if not_run:
        verdict, figure = NOT_RUN, not_run
    finding = Finding(key, claim, test, figure, verdict, subject, "", tally, share)
    paragraphs = [
        f'<span id="{finding.anchor}"></span>**The paper\'s claim.** {claim}',
        f"**The test.** {test}",
        f"**{'Why not run' if not_run else 'We find'}.** {figure}",
        f"**Verdict: {verdict}.** {tally}".strip(),
    ]
    if ours and not not_run:
        verdict, tally, share = _weigh(ours[1], sampled)
        second = Finding(key, claim, "", ours[0], verdict, subject, "", tally, share)
        finding = replace(finding, ours=second)
        paragraphs.append(f"**On our own terms.** {ours[0]} By that test: *{verdict}*. {tally}")
    display(Markdown("> " + "\n>\n> ".join(paragraphs)), metadata={KEY: asdict(finding)})


def exceeds(value: Any, limit: Any, margin: Any) -> list[bool | None]:
    """Checks for :func:`judge`: whether each value is above its limit, or ``None`` if it lies
    within ``margin`` of it, so that another seed could put it on the other side.

    >>> exceeds([0.9, 0.52, 0.1], 0.5, margin=0.05)
    [True, None, False]
    """
    lead = np.asarray(value, dtype=float) - np.asarray(limit, dtype=float)
    return [
        True if ahead > doubt else False if ahead <= -doubt else None
        for ahead, doubt in np.broadcast(lead, np.asarray(margin, dtype=float))
    ]


def overall(cases: Iterable[Finding]) -> str:
    """One verdict from the findings on several networks, each of which counts equally."""
    cases = list(cases)
    judged = [one for one in cases if one.verdict not in (UNTESTABLE, NOT_RUN)]
    if not judged:
        return NOT_RUN if any(one.verdict == NOT_RUN for one in cases) else UNTESTABLE
    if len({one.verdict for one in judged}) == 1:
        return judged[0].verdict
    return _grade(*np.mean([one.share for one in judged], axis=0))


def findings(executed: Path) -> list[Finding]:
    """Every finding in the executed notebooks under a folder, in the order of the book."""
    notebooks = {path: _notebook(path) for path in sorted(executed.rglob("*.ipynb"))}
    found = []
    for path in sorted(notebooks, key=lambda path: notebooks[path].metadata.get("place", 0)):
        page = path.relative_to(executed).with_suffix("").as_posix()
        for cell in notebooks[path].cells:
            for output in cell.get("outputs", []):
                if KEY in output.get("metadata", {}):
                    one = Finding(**output.metadata[KEY])
                    ours = output.metadata[KEY].get("ours")
                    one = replace(one, page=page, title=notebooks[path].metadata.get("title", page))
                    found.append(replace(one, ours=Finding(**ours) if ours else None))
    return found


def unrun(executed: Path) -> list[str]:
    """The pages of the book that a build into this folder has yet to run."""
    files = sorted(executed.rglob("*.ipynb"), key=lambda path: path.stat().st_mtime)
    book = _notebook(files[-1]).metadata.get("book", []) if files else []
    return [page for page in book if not (executed / f"{page}.ipynb").is_file()]


def _notebook(path: Path) -> Any:
    import nbformat  # a second's work, which only the ledger's own page needs

    return nbformat.read(path, 4)


def _weigh(checks: Iterable[object], sampled: bool) -> tuple[str, str, tuple[float, float]]:
    """The verdict, the tally in words, and the bounds of the share that pass."""
    outcomes = [_outcome(case) for case in checks]
    n, passed, doubtful = len(outcomes), outcomes.count(True), outcomes.count(None)
    if not n:
        return UNTESTABLE, "", (0, 1)
    low, high = passed / n, (passed + doubtful) / n
    tally = f"Cases that pass: {passed} of {n}"
    if doubtful:
        tally += f", with {doubtful} more that may turn on the seed"
    if sampled:
        from scipy.stats import binomtest

        least = float(binomtest(passed, n).proportion_ci(method="wilson").low)
        most = float(binomtest(passed + doubtful, n).proportion_ci(method="wilson").high)
        tally += f" (95% interval of the share: {least:.0%} to {most:.0%})"
        if least < 0.5 <= most:
            low, high = least, most
    return _grade(low, high), f"{tally}.", (low, high)


def _outcome(case: Any) -> bool | None:
    """A case's outcome, if it is the same under every seed."""
    seen = {None if pd.isna(one) else bool(one) for one in np.ravel(np.array(case, dtype=object))}
    return seen.pop() if len(seen) == 1 else None


def _grade(low: float, high: float) -> str:
    worst, best = (
        "holds" if share == 1 else "partly" if share >= 0.5 else "does not hold"
        for share in (low, high)
    )
    return worst if worst == best else UNDECIDED
