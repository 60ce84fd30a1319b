"""The task's metrics and mistakes in words."""

from synthworld.core.glossary import Glossary
from synthworld.scoring.spans import EXACT_MEANINGS

GLOSSARY = Glossary(
    meanings={
        **EXACT_MEANINGS,
        "relaxed_precision": "The share of the given spans that match a true one of their class"
        " in half of what the two cover.",
        "relaxed_recall": "The share of the true spans that a given one matches in that way.",
        "relaxed_f1": "The harmonic mean of relaxed precision and relaxed recall.",
        "coverage_precision": "Of the letters and digits that are marked, the share in true spans.",
        "coverage_recall": "The share of the values whose letters and digits are all marked, in"
        " any pieces and under any class.",
        "coverage_f1": "The harmonic mean of coverage precision and coverage recall.",
    },
    mistakes={
        "missed": "Missed a piece of the person's data, or its exact extent or class",
        "spurious": "Marked text that is not exactly a piece of the person's data",
    },
    labels={
        "overall": "all spans",
        "data_class": "class",
        "negative": "on pages without a value",
        "positive": "on pages with values",
    },
)
