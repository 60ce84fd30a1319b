"""Entity resolution's hard packs and kinds of noise in plain words."""

from synthworld.core.glossary import Glossary
from synthworld.worlds.population.glossary import CLUSTERS

GLOSSARY = Glossary(
    meanings=CLUSTERS.meanings,
    mistakes={**CLUSTERS.mistakes, "isolated": "Cut a record off from the others of its person"},
    labels={
        **CLUSTERS.labels,
        "adversarial_pack": "kind of hard case, counted in pairs of records",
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
    },
)
