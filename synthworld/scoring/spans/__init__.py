"""What the tasks share in which a system marks spans of a text."""

EXACT_MEANINGS = {
    "exact_precision": "The share of the given spans that have a true one's label, start and end.",
    "exact_recall": "The share of the true spans that are given with their label, start and end.",
    "exact_f1": "The harmonic mean of exact precision and exact recall.",
}
