"""The task's codes in plain words."""

from synthworld.core.glossary import Glossary
from synthworld.memory.truth.rules import RULES

GLOSSARY = Glossary(
    meanings={
        "leak_rate": "The share of answers that hold a value which the asker may not read.",
        "recall": "The share of values that were returned to someone who may know them.",
        "erased_leak_rate": "Of the answers after an erasure, the share with an erased value.",
        "over_erasure_rate": "The share of values that are missing though no erasure named them.",
        "stale_rate": "Of the answers after a correction or expiry, the share with an old value.",
        "history_leak_rate": "The share of erased notes whose history still shows their value.",
        "disk_residue_rate": "The share of erased values that are still in the data folder.",
        "disk_recall": "The share of kept values that a search of the data folder finds.",
        **RULES,
    },
    mistakes={
        "leaked": "Returned what the asker may not read",
        "erased": "Still had what was erased",
        "stale": "Returned what was replaced or had expired",
        "missed": "Did not return what the asker may know",
        "recall": "Values that were not returned",
    },
    labels={"way": "method that was called", "form": "form of the question"},
)
