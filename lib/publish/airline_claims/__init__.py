"""What the airline paper says of EATN and USATN, each claim with the test that decides it.

The report notebook judges them on its own results, and only on the network that they are about.
"""

from lib.publish.airline_claims import resilience, spectra, topology
from lib.publish.airline_claims.claim import Claim, Results
from lib.publish.ledger import judge

__all__ = ["CLAIMS", "Claim", "Results", "judge_claims"]

CLAIMS: tuple[Claim, ...] = tuple(
    value
    for module in (topology, resilience, spectra)
    for value in vars(module).values()
    if isinstance(value, Claim)
)
"""Every claim, so that the ledger can list those whose network has not been fetched."""


def judge_claims(network: str, results: Results) -> None:
    """Print a verdict on each claim about ``network``, and enter it in the ledger."""
    for one in CLAIMS:
        if network in one.networks:
            figure, checks = one.evidence(network, results)
            judge(
                one.key,
                claim=one.claim,
                test=one.test,
                figure=figure,
                checks=checks,
                subject=network,
            )
