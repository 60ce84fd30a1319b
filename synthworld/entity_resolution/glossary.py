"""Entity resolution's hard packs and kinds of noise in plain words."""

from synthworld.core.glossary import Glossary
from synthworld.worlds.population.glossary import CLUSTERS

GLOSSARY = Glossary(
    meanings={
        **CLUSTERS.meanings,
        "adversarial_pack": "These count pairs of records.",
        "keep_apart": "The records of two people belong in two clusters, however alike they are.",
        "put_together": "The records of one person belong in one cluster, however they differ.",
        "cluster_precision": "Of the given clusters, the share that is exactly one whole person.",
        "cluster_recall": "Of the people, the share whose records are exactly one given cluster.",
        "cluster_f1": "The harmonic mean of cluster precision and recall.",
        **{
            f"person_bcubed_{name}": "As B-cubed, but each person counts the same."
            for name in ("precision", "recall", "f1")
        },
        "link_precision": "Of the pairs that reach the threshold, the share that is one person.",
        "link_recall": "Of the pairs that are one person, the share that reaches the threshold.",
        "link_f1": "The harmonic mean of link precision and recall.",
        "blocking_recall": "Of the pairs that are one person, the share that has any score.",
        "best_pairwise_f1": "The pairwise F1 at the best threshold, which the answers choose.",
        "brier_score": "The mean squared error of the pairs' probabilities.",
        "calibration_error": "How far, on average, a probability is from how often it came true.",
    },
    mistakes={**CLUSTERS.mistakes, "isolated": "Cut a record off from the others of its person"},
    labels={
        **CLUSTERS.labels,
        "adversarial_pack": "kind of hard case",
        "common_name": "different people with one name",
        "maiden_name": "a changed family name",
        "misspelling_alias": "a misspelt name or an alias",
        "twins_shared_address": "twins at one address",
        "unicode_diacritics": "a name with and without accents",
        "stale": "a former address, employer or name",
        "romanised": "a name in plain Latin letters",
        "nickname": "a nickname",
        "initial": "an initial for the given name",
        "swapped": "swapped names, or day and month",
        "typo": "a typing error",
        "ocr": "a misread letter",
        "missing": "a missing field",
        "shared_email": "a relative's email address",
        "shared_phone": "a relative's phone number",
        "recycled_phone": "a number that has passed to a stranger",
        "same_name": "a parent and a child of one name",
        "large_cluster": "a person with many records",
        "copied_error": "an error that two sources have",
        "name_format": "a source's own format for names",
        "date_format": "a source's own format for dates",
        "phone_format": "a source's own format for phone numbers",
        "address_format": "a source's own format for addresses",
        "placeholder": "a placeholder for a value",
        "wrong_column": "a value in the wrong column",
        "person_bcubed_precision": "B-cubed precision by person",
        "person_bcubed_recall": "B-cubed recall by person",
        "person_bcubed_f1": "B-cubed F1 by person",
    },
)
