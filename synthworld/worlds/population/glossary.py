"""The words that the reports on clusters of records share."""

from synthworld.core.glossary import Glossary

_BCUBED = {
    "precision": "For the average record, the share of its cluster that is the same person.",
    "recall": "For the average record, the share of its person's records in its cluster.",
    "f1": "As pairwise F1, but each record counts the same, however large its cluster is.",
}
_SPELLINGS = "bcubed", "b_cubed"

CLUSTERS = Glossary(
    meanings={
        "pairwise_precision": "Of the pairs of records put together, the share that is one person.",
        "pairwise_recall": "Of the pairs of records that are one person, the share put together.",
        "pairwise_f1": "The harmonic mean of pairwise precision and recall.",
        **{f"{stem}_{name}": said for stem in _SPELLINGS for name, said in _BCUBED.items()},
    },
    mistakes={
        "false_merge": "Merged the records of different people",
        "false_split": "Split one person's records into several clusters",
    },
    labels={
        f"{stem}_{name}": f"B-cubed {name.replace('f1', 'F1')}"
        for stem in _SPELLINGS
        for name in _BCUBED
    },
)
