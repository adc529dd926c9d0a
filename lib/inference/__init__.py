"""Ensembles, fitting, classification and goodness of fit, for any family of networks."""

from lib.core.arguments import Refusal
from lib.inference.classifying import Classifier
from lib.inference.comparing import Verdict, compare
from lib.inference.ensembles import spread
from lib.inference.family import Family
from lib.inference.fitting import Fit, fit, given
from lib.inference.goodness import AbsoluteTest, absolute_test
from lib.inference.records import Range, Recipe, record, searched
from lib.inference.scores import error, errors

__all__ = [
    "AbsoluteTest",
    "Classifier",
    "Family",
    "Fit",
    "Range",
    "Recipe",
    "Refusal",
    "Verdict",
    "absolute_test",
    "compare",
    "error",
    "errors",
    "fit",
    "given",
    "record",
    "searched",
    "spread",
]
