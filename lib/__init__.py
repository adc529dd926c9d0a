"""The code behind *Roads and Routes*: ``from lib import airlines, highways, inference``."""
