"""Tables as people leave them after a few steps in pandas, Polars or DuckDB."""

import gzip
from uuid import UUID

import duckdb
import numpy
import pandas
import polars
import pytest

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from synthworld.core.tabular import Columns, csv_rows
from synthworld.scoring import frames
from synthworld.worlds.population.memberships import entities
from tests.scoring.documents import answers_of, saved


@pytest.fixture
def scores(package_of):
    def scores(task, predictions):
        with frames.saved(predictions) as path:
            report = api.score(registry.task(task)[1], package_of(task), path)
        return report.metrics, report.failure_count

    return scores


@pytest.fixture
def rows(package_of, tmp_path):
    def rows(task, system="reference"):
        found = answers_of(system, task, package_of(task), tmp_path)
        return found if isinstance(found, list) else next(iter(found.values()))

    return rows


def csv(frame, folder, **options):
    frame.to_csv(folder / "table.csv", **options)
    return folder / "table.csv"


def test_spans_that_were_exploded_and_normalised(scores, rows, tmp_path):
    pages = rows("extraction", "regex")
    flat = pandas.json_normalize(pandas.DataFrame(pages).explode("spans").to_dict("records"))
    flat["spans"] = None
    assert scores("extraction", csv(flat, tmp_path)) == scores("extraction", pages)


@pytest.mark.parametrize("mark", ["null", "nan", "n/a", "undefined"])
def test_a_tables_own_mark_for_no_value(scores, rows, tmp_path, mark):
    trace = rows("agentic", "combined")
    written = csv(pandas.DataFrame(trace), tmp_path, na_rep=mark)
    assert scores("agentic", written) == scores("agentic", trace)


def test_a_trace_by_way_of_duckdb_and_polars(scores, rows, tmp_path):
    trace = rows("agentic")
    clean, table = scores("agentic", trace), duckdb.read_json(str(saved(trace, tmp_path)))
    table.write_parquet(str(tmp_path / "uuids.parquet"))
    assert scores("agentic", polars.read_parquet(tmp_path / "uuids.parquet")) == clean
    assert scores("agentic", csv(table.df(), tmp_path)) == clean
    table.query("trace", f"copy trace to '{tmp_path}/lines.json'")
    assert scores("agentic", tmp_path / "lines.json") == clean
    categories = polars.DataFrame(trace).cast({"decision": polars.Categorical})
    assert scores("agentic", categories) == clean


def test_records_with_a_missing_time(scores, rows):
    trace = rows("agentic", "combined")
    records = pandas.DataFrame(trace).assign(timestamp=pandas.NaT).to_dict("records")
    assert scores("agentic", records) == scores("agentic", trace)


@pytest.mark.parametrize(
    "printed", [set, lambda ids: [*map(UUID, ids)], lambda ids: [*numpy.array(ids)]]
)
def test_citations_as_python_prints_them(scores, rows, tmp_path, printed):
    edges = rows("relationship")
    frame = pandas.DataFrame(edges)
    frame["citations"] = frame.pop("evidence_association_ids").map(printed)
    assert scores("relationship", csv(frame, tmp_path)) == scores("relationship", edges)


def test_a_table_under_another_name_and_a_named_index(scores, rows, tmp_path):
    cases = rows("risk")
    frame = pandas.DataFrame(cases)
    (tmp_path / "table.gz").write_bytes(gzip.compress(frame.to_csv().encode()))
    assert scores("risk", tmp_path / "table.gz") == scores("risk", cases)
    assert scores("risk", frame.set_index("band")) == scores("risk", cases)


def test_a_declared_column_is_never_taken_for_row_numbers():
    assert list(csv_rows("x,index\n1,2\n", Columns(["x"]), "t")) == [(2, {"x": "1"})]


@pytest.fixture
def people(package_of):
    true = entities(package_of("entity-resolution"))
    numbers = {entity: number for number, entity in enumerate(dict.fromkeys(true.values()), 1)}
    return {record: numbers[entity] for record, entity in true.items()}


def clusters(labels):
    return [{"record_id": record, "cluster_id": label} for record, label in labels.items()]


def test_one_number_in_several_spellings_is_one_cluster(scores, people):
    spellings = ["{}", "0{}", "{}.0"]
    labels = {id: spellings[at % 3].format(n) for at, (id, n) in enumerate(people.items())}
    labels |= {id: "1e+05" if at % 2 else 100000 for at, id in enumerate(people) if people[id] == 1}
    assert scores("entity-resolution", clusters(labels))[1] == 0


@pytest.mark.parametrize(
    ("style", "mark"),
    [("{0}@example.org", "no match"), ("{0}", "undefined"), ("{0}", "#VALUE!"), ("{0}", "nil")],
)
def test_a_mark_is_refused_although_some_records_are_alone(scores, people, style, mark):
    words = {id: "".join(chr(ord("k") + int(d)) for d in str(n)) for id, n in people.items()}
    labels = {id: style.format(word) for id, word in words.items()}
    labels |= dict.fromkeys(list(labels)[::3], mark)
    with pytest.raises(SynthWorldError, match="may mean no cluster"):
        scores("entity-resolution", clusters(labels))


def test_one_lone_record_does_not_hide_a_numbered_mark(scores, people):
    sizes = pandas.Series(people).value_counts()
    labels = {id: number if sizes[number] > 2 else 0 for id, number in people.items()}
    labels[next(iter(labels))] = 99999
    with pytest.raises(SynthWorldError, match="'0' may mean no cluster"):
        scores("entity-resolution", clusters(labels))
