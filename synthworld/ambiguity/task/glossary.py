"""The scenarios, metrics and mistakes of ambiguous pairs in plain words."""

from synthworld.core.glossary import Glossary

_SCENARIOS = {
    "alias_change": "a new family name, and other facts agree",
    "duplicate_observation": "the same record twice",
    "partial_but_sufficient": "only an initial, but employer and school agree",
    "stale_attribute": "one fact is out of date, and others agree",
    "unicode_variant": "a name with and without accents",
    "contradictory_strong_identifiers": "the same name, but another email and phone",
    "recycled_phone": "strangers with one phone number",
    "reused_username": "strangers with one username",
    "shared_employer_and_address": "strangers with one employer and address",
    "shared_household_email": "relatives who share an email and an address",
    "twins_overlapping_context": "twins who share a birth date, address and school",
    "single_uncorroborated_attribute": "only the name and one weak fact agree",
    "sparse_records": "nothing agrees but an initial and a family name",
    "partial_with_contradiction": "the name and school agree, but not the birth date",
    "same_name_and_date_of_birth": "only the name and birth date agree",
}

DISPOSITIONS = Glossary(
    meanings={
        "accuracy": "The share of pairs rightly merged, kept apart or left undecided.",
        "coverage": "The share of pairs that were decided. Deciding them all is not right.",
        "decided_precision": "Of the pairs that were decided, the share decided rightly.",
        "decided_recall": "Of the pairs that can be decided, the share decided rightly.",
        "false_merge_rate": "Of the pairs that must be kept apart, the share that was merged.",
        "false_split_rate": "Of the pairs that must be merged, the share that was kept apart.",
        "unwarranted_decision_rate": "Of the pairs with too little evidence, the share decided.",
    },
    mistakes={
        "false_merge_rate": "Merged two records that the evidence keeps apart",
        "false_split_rate": "Kept apart two records that the evidence joins",
        "unwarranted_decision_rate": "Decided a pair on too little evidence",
        "coverage": "Left a pair undecided although the evidence is enough",
    },
    labels=_SCENARIOS,
)
