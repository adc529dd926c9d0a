"""The sections that the two report notebooks share, for a network of either family."""

from lib.publish.report.models import Trial
from lib.publish.report.opening import introduce
from lib.publish.report.outbreak import outbreak
from lib.publish.report.subject import Report
from lib.publish.report.travel import Travel

__all__ = ["Report", "Travel", "Trial", "introduce", "outbreak"]
