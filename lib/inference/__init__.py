"""Ensembles, fitting, classification and goodness of fit, for any family of networks."""

from lib.core.arguments import Refusal
from lib.inference.classifying import Classifier
from lib.inference.comparing import compare
from lib.inference.ensembles import spread
from lib.inference.family import Family
from lib.inference.fitting import Fit, fit, given
from lib.inference.goodness import AbsoluteTest, absolute_test
from lib.inference.lineup import LineUp, line_up
from lib.inference.nulls import NullTest, null_test
from lib.inference.records import Range, Recipe, record, searched
from lib.inference.scores import divisors, error, errors
from lib.inference.verdict import Verdict

__all__ = [
    "AbsoluteTest",
    "Classifier",
    "Family",
    "Fit",
    "LineUp",
    "NullTest",
    "Range",
    "Recipe",
    "Refusal",
    "Verdict",
    "absolute_test",
    "compare",
    "divisors",
    "error",
    "errors",
    "fit",
    "given",
    "line_up",
    "null_test",
    "record",
    "searched",
    "spread",
]
