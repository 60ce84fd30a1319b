"""Forms that only some tasks have: cluster labels, nested rows, spans and probabilities."""

from collections import Counter
from uuid import UUID

import pandas
import pytest

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from synthworld.scoring.frames import saved
from synthworld.worlds.population.memberships import entities
from tests.scoring import tools
from tests.scoring.documents import answers_of, listed_rows

LABELS = {
    "numbers": lambda number: number + 1,
    "prefixed": "cluster-{}".format,
    "uuids": lambda number: str(UUID(int=(number + 1) ** 61 % 2**128)),
    "words": lambda number: "".join(chr(ord("k") + int(digit)) for digit in str(number)),
}


@pytest.fixture
def score(package_of):
    def score(task, predictions):
        with saved(predictions) as path:
            return api.score(registry.task(task)[1], package_of(task), path)

    return score


@pytest.fixture
def numbered(package_of):
    """Each record's true cluster, as a number."""
    true = entities(package_of("entity-resolution"))
    numbers = {entity: number for number, entity in enumerate(dict.fromkeys(true.values()))}
    return {record: numbers[entity] for record, entity in true.items()}


def labelled(labels):
    return [{"record_id": record, "cluster_id": label} for record, label in labels.items()]


@pytest.mark.parametrize("style", LABELS)
@pytest.mark.parametrize("mark", ["\\N", "-", "undefined", "no match", "?", 0, -9, "999999"])
def test_a_mark_for_lone_records_is_named(score, numbered, style, mark):
    sizes, label = Counter(numbered.values()), LABELS[style]
    labels = {record: label(n) if sizes[n] > 1 else mark for record, n in numbered.items()}
    with pytest.raises(SynthWorldError, match="may mean no cluster"):
        score("entity-resolution", labelled(labels))


def test_a_mark_on_two_records_is_named_if_it_is_unlike_the_labels(score, numbered):
    labels = numbered | dict.fromkeys(list(numbered)[:2], "no match")
    with pytest.raises(SynthWorldError, match="'no match' may mean no cluster: 2 records"):
        score("entity-resolution", labelled(labels))


@pytest.mark.parametrize("style", LABELS)
@pytest.mark.parametrize("merged", [0, 30, 1000])
def test_honest_labels_score_as_the_lists_do(score, numbered, style, merged):
    """The first `merged` people are one giant cluster."""
    labels = {record: LABELS[style](max(n, merged)) for record, n in numbered.items()}
    lists = [[record for record in labels if labels[record] == each] for each in {*labels.values()}]
    as_rows, as_lists = (score("entity-resolution", each) for each in (labelled(labels), lists))
    assert as_rows.metrics == as_lists.metrics


def test_a_label_is_the_same_as_text_and_as_a_float(score, numbered):
    spellings = int, float, str, "{}.0".format
    labels = {record: spellings[at % 4](n) for at, (record, n) in enumerate(numbered.items())}
    for rows in labelled(labels), pandas.DataFrame(labelled(labels)):
        assert score("entity-resolution", rows).metric("pairwise_f1").value == 1


def test_clusters_may_be_json_lines(score, numbered, tmp_path):
    (tmp_path / "p.json").write_text(tools.lines([record] for record in numbered))
    assert score("entity-resolution", tmp_path / "p.json").metric("pairwise_recall").value == 0


@pytest.mark.parametrize(
    ("task", "key", "files", "objects"),
    [
        ("extraction", "predictions", ["numpy.csv", "polars.parquet"], ["polars", "numpy"]),
        ("risk", "cases", [], []),
    ],
)
def test_rows_may_stay_nested(score, package_of, task, key, files, objects, tmp_path):
    document = answers_of("reference", task, package_of(task), tmp_path)
    clean, rows = score(task, document).metrics, document[key]
    for name in "pandas.csv", "duckdb.csv", "duckdb.parquet", *files:
        tools.FILES[name](rows, tmp_path / name)
        assert score(task, tmp_path / name).metrics == clean, name
    for name in "pandas", "duckdb", *objects:
        assert score(task, tools.OBJECTS[name](rows, tmp_path)).metrics == clean, name


def test_a_span_may_have_a_score_but_not_pass_its_page(score, package_of):
    table = registry.family("extraction").tables()[0]
    page = next(iter(table.rows(package_of("extraction").public)))
    row = {"source_type": page.source_type, "source_record_id": page.source_record_id}
    span = {"data_class": "email", "start": 0, "end": len(page.content), "score": 0.85}
    for rows in [row | span], [row | {"spans": [span]}]:
        assert score("extraction", rows).metric("exact_precision").support == 1
    with pytest.raises(SynthWorldError, match=f"past the page's {len(page.content)} characters"):
        score("extraction", [row | span | {"end": len(page.content) + 1}])


def test_probabilities_may_be_rounded_to_four_places(score, package_of, tmp_path):
    thirds = {"none": 0.3333, "low": 0.3333, "moderate": 0.3333, "high": 0, "critical": 0}
    cases = answers_of("reference", "risk", package_of("risk"), tmp_path)["cases"]
    rows = [case | {"band_probabilities": thirds} for case in cases]
    assert score("risk", rows).metric("brier").reported == len(rows)


def test_a_flat_row_names_its_place_only_where_its_id_does_not(score, package_of, tmp_path):
    task = "identity-fabric"
    document = answers_of("reference", task, package_of(task), tmp_path)
    rows = list(listed_rows(document))
    for row in rows:
        if "query_id" in row:
            row["list"] = row["checkpoint_id"] = None
    assert score(task, rows).metrics == score(task, document).metrics
    cell = next(row for row in rows if row["list"] == "abac.cells")
    for change, code in [
        ({"list": None}, "ambiguous_id"),
        ({"checkpoint_id": "later"}, "unknown_id"),
        ({"orphaned": True}, "invalid_row"),
    ]:
        with pytest.raises(SynthWorldError, match=code):
            score(task, [cell | change])


@pytest.mark.parametrize("given", [5, [object()], pandas.Series([1])])
def test_what_is_no_submission_is_refused(score, given):
    with pytest.raises(SynthWorldError, match=r"^predictions: "):
        score("risk", given)


@pytest.mark.parametrize("cell", ["{null: 1}", "[" * 200 + "]" * 200, "['open", "[*a]"], ids=len)
def test_a_damaged_cell_is_refused_by_its_column(score, cell, tmp_path):
    (tmp_path / "p.csv").write_text(f"case_id,band,band_probabilities\na,low,{cell}")
    with pytest.raises(SynthWorldError, match="line 2: band_probabilities"):
        score("risk", tmp_path / "p.csv")
