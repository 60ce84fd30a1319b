"""A Splink model as a system under test. It is trained on the public records, without labels.

It follows Splink's tutorial: the records are cleaned first, each field has a comparison with term
frequencies, and the model is trained in rounds that block on different fields.
"""

import logging
from typing import Any, BinaryIO

import pyarrow

from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Tree
from synthworld.core.system import About, Options
from synthworld.engines.policy import extra
from synthworld.entity_resolution.cleaning import Clean, cleaned, is_link_only
from synthworld.entity_resolution.flat import is_hard
from synthworld.worlds.population.identity import IDENTITIES
from synthworld.worlds.population.linking import QUESTIONS, Clusters, clusters_of

splink = extra("splink", "splink")
levels = extra("splink", "splink.comparison_level_library")
comparisons = extra("splink", "splink.comparison_library")
block_on = splink.block_on

THRESHOLD = 0.98
"""High, because one false link joins two whole clusters."""
RANDOM_PAIRS = 2e6
_COLUMNS = "unique_id", "source_dataset", *Clean._fields
_CONTACTS = "email", "phone", "address"
_PLACES = "employer", "school"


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


def _contact() -> Any:
    """One comparison for what households share, since Splink assumes independent columns."""
    return comparisons.CustomComparison(
        output_column_name="contact",
        comparison_levels=[
            levels.And(*map(levels.NullLevel, _CONTACTS)),
            levels.ExactMatchLevel("email"),
            levels.DamerauLevenshteinLevel("email", 1),
            *(levels.ExactMatchLevel(column) for column in ("phone", "address")),
            *(levels.DamerauLevenshteinLevel(column, 1) for column in ("phone", "address")),
            levels.ElseLevel(),
        ],
    )


def _settings(link_type: str, has_shared_contacts: bool) -> Any:
    fuzzy = comparisons.DamerauLevenshteinAtThresholds
    contacts = [_contact()] if has_shared_contacts else [fuzzy(each, 1) for each in _CONTACTS]
    return splink.SettingsCreator(
        link_type=link_type,
        comparisons=[
            _name("given", "family"),
            _name("family", "given"),
            comparisons.DateOfBirthComparison("born", input_is_string=True),
            *contacts,
            fuzzy("username", 1),
            *(fuzzy(column, 1).configure(term_frequency_adjustments=True) for column in _PLACES),
        ],
        blocking_rules_to_generate_predictions=[
            *(block_on(column) for column in ("born", "username", *_CONTACTS)),
            block_on("substr(given, 1, 2)", "family"),
            block_on("given", "substr(family, 1, 3)"),
            block_on(*_PLACES),
            *(block_on(name, place) for name in ("given", "family") for place in _PLACES),
        ],
    )


def _train(linker: Any) -> None:
    """Each round blocks on some fields, and so learns the others."""
    certain = [block_on("given", column) for column in ("born", "email", "username")]
    linker.training.estimate_probability_two_random_records_match(certain, recall=0.6)
    linker.training.estimate_u_using_random_sampling(max_pairs=RANDOM_PAIRS, seed=1)
    for rule in block_on("born"), block_on("given", "family"):
        linker.training.estimate_parameters_using_expectation_maximisation(
            rule, estimate_without_term_frequencies=True
        )


def trained(public: Tree) -> Any:
    """Splink's linker, ready to predict."""
    schema = pyarrow.schema([(name, pyarrow.string()) for name in _COLUMNS])
    records = IDENTITIES.rows(public)
    values = ((record.id, record.source_type, *cleaned(record)) for record in records)
    rows = [{n: value or None for n, value in zip(_COLUMNS, row, strict=True)} for row in values]
    table = splink.DuckDBAPI().register(pyarrow.Table.from_pylist(rows, schema))
    sources = (str(row["source_dataset"]) for row in rows)
    settings = _settings("link_only" if is_link_only(sources) else "dedupe_only", is_hard(public))
    linker = splink.Linker(table, settings, log_level=logging.ERROR)
    try:
        _train(linker)
    except (splink.internals.exceptions.EMTrainingException, ValueError):  # or a weight underflows
        cause = "the benchmark has too few matching records to train Splink on"
        raise SynthWorldError(cause, remedy="build it with --size 300 or more") from None
    return linker


def _cluster(public: Tree) -> Clusters:
    linker = trained(public)
    scored = linker.inference.predict(threshold_match_probability=THRESHOLD)
    clustered = linker.clustering.cluster_pairwise_predictions_at_threshold(scored, THRESHOLD)
    columns = clustered.as_dict()
    return clusters_of(zip(columns["unique_id"], columns["cluster_id"], strict=True))


def run(public: Tree, out: BinaryIO, options: Options) -> About:
    QUESTIONS.answered_by(lambda records: _cluster(public))(public, out, options)
    return About(version=splink.__version__)
