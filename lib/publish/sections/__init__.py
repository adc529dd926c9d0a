"""The sections that the two report notebooks share, for a network of either family."""

from lib.publish.sections.models import Trial
from lib.publish.sections.opening import introduce
from lib.publish.sections.outbreak import outbreak
from lib.publish.sections.subject import Report
from lib.publish.sections.travel import Travel

__all__ = ["Report", "Travel", "Trial", "introduce", "outbreak"]
