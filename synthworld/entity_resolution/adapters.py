"""A Splink model as a system under test. It is trained on the public records, without labels."""

import logging
from collections.abc import Iterable
from typing import Any, BinaryIO

import pyarrow

from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Tree
from synthworld.core.system import About, Options
from synthworld.engines.policy import extra
from synthworld.worlds.population.identity import IdentityRecord
from synthworld.worlds.population.linking import QUESTIONS, Clusters, clusters_of
from synthworld.worlds.population.names import folded

splink = extra("splink", "splink")
levels = extra("splink", "splink.comparison_level_library")
comparisons = extra("splink", "splink.comparison_library")
block_on = splink.block_on

THRESHOLD = 0.98
"""High, because one false link joins two whole clusters."""
RANDOM_PAIRS = 2e6
_FIELDS = ("date_of_birth", "email", "phone", "username", "full_address", "employer", "school_year")
_COLUMNS = ("unique_id", "given", "family", *_FIELDS)
_STRONG = ("email", "phone", "username")


def _row(record: IdentityRecord) -> dict[str, str]:
    name = folded(record.display_name).lower()
    given, _, family = name.partition(" ") if " " in name else (name[1:], "", name[:1])
    fields: dict[str, str] = {kind: value.lower() for kind, value in record.fields.items()}
    if profile := fields.get("social_profile"):
        fields.setdefault("username", profile.rpartition("/")[2])
    return {"unique_id": record.id, "given": given, "family": family, **fields}


def _name(column: str, other: str) -> Any:
    return comparisons.CustomComparison(
        output_column_name=column,
        comparison_levels=[
            levels.NullLevel(column),
            levels.ExactMatchLevel(column, term_frequency_adjustments=True),
            levels.ColumnsReversedLevel(column, other),
            levels.JaroWinklerLevel(column, 0.88),
            levels.CustomLevel(f"substr({column}_l, 1, 1) = substr({column}_r, 1, 1)"),
            levels.ElseLevel(),
        ],
    )


def _settings() -> Any:
    fuzzy = comparisons.DamerauLevenshteinAtThresholds
    return splink.SettingsCreator(
        link_type="dedupe_only",
        comparisons=[
            _name("given", "family"),
            _name("family", "given"),
            *(fuzzy(column, 1) for column in ("date_of_birth", *_STRONG, "full_address")),
            *(
                fuzzy(column, 1).configure(term_frequency_adjustments=True)
                for column in ("employer", "school_year")
            ),
        ],
        blocking_rules_to_generate_predictions=[
            *(block_on(column) for column in ("date_of_birth", *_STRONG, "full_address")),
            block_on("substr(given, 1, 2)", "family"),
            block_on("given", "substr(family, 1, 3)"),
            block_on("employer", "school_year"),
            *(
                block_on(name, place)
                for name in ("given", "family")
                for place in ("employer", "school_year")
            ),
        ],
    )


def _train(linker: Any) -> None:
    """Each round learns from pairs that one identifier joins, and so learns the other fields."""
    certain = [*map(block_on, _STRONG), block_on("given", "family", "date_of_birth")]
    linker.training.estimate_probability_two_random_records_match(certain, recall=0.7)
    linker.training.estimate_u_using_random_sampling(max_pairs=RANDOM_PAIRS, seed=1)
    for column in ("email", "phone", "date_of_birth"):
        linker.training.estimate_parameters_using_expectation_maximisation(
            block_on(column), estimate_without_term_frequencies=True
        )


def _cluster(records: Iterable[IdentityRecord]) -> Clusters:
    schema = pyarrow.schema([(name, pyarrow.string()) for name in _COLUMNS])
    table = pyarrow.Table.from_pylist(list(map(_row, records)), schema)
    linker = splink.Linker(splink.DuckDBAPI().register(table), _settings(), log_level=logging.ERROR)
    try:
        _train(linker)
    except splink.internals.exceptions.EMTrainingException:
        cause = "the benchmark has too few matching records to train Splink on"
        raise SynthWorldError(cause, remedy="build it with --size 300 or more") from None
    scored = linker.inference.predict(threshold_match_probability=THRESHOLD)
    clustered = linker.clustering.cluster_pairwise_predictions_at_threshold(scored, THRESHOLD)
    columns = clustered.as_dict()
    return clusters_of(zip(columns["unique_id"], columns["cluster_id"], strict=True))


def run(public: Tree, out: BinaryIO, options: Options) -> About:
    QUESTIONS.answered_by(_cluster)(public, out, options)
    return About(version=splink.__version__)
