"""Scored pairs as a submission to entity resolution."""

import gzip
import json
from itertools import pairwise

import pandas
import pytest

from synthworld import api, registry
from synthworld.core import tabular
from synthworld.core.errors import SynthWorldError
from synthworld.worlds.population.linking import clusters_of
from synthworld.worlds.population.memberships import entities
from tests.personas.helpers import root

NAME = "entity-resolution"
TASK = registry.task(NAME)[1]
HEADER = "unique_id_l,unique_id_r,match_probability\n"


@pytest.fixture(params=["row by row", "at once"])
def reading(request, monkeypatch):
    """Large tables are read another way, which must accept and refuse the same."""
    if request.param == "at once":
        monkeypatch.setattr(tabular, "MIN_BULK_BYTES", 0)


@pytest.fixture(scope="module")
def package(built):
    return built(NAME)


@pytest.fixture(scope="module")
def frame(package):
    """A chain through each person's records at 0.9, and one through ten strangers at 0.6."""
    people = clusters_of(entities(package).items())
    rows = [(*pair, 0.9) for ids in people for pair in pairwise(ids)]
    rows += [(one[0], other[0], 0.6) for one, other in pairwise(people[:10])]
    found = pandas.DataFrame(rows, columns=HEADER.strip().split(","))
    return found.assign(match_weight=3.2, given_l="Amy, Jr", match_key="0")


def test_the_threshold_decides_the_clusters(package, frame, cli, tmp_path):
    frame.to_csv(tmp_path / "p.csv", index=False)
    files = "--benchmark-root", root(package), "--predictions", tmp_path / "p.csv"

    def f1(*flags):
        report = json.loads(cli("evaluate", NAME, *files, *flags).out)
        values = {metric["name"]: metric["value"] for metric in report["metrics"]}
        assert (report["best_threshold"], values["best_pairwise_f1"]) == (0.9, 1)
        assert values["blocking_recall"] < 1  # a chain lacks some of a cluster's pairs
        return values["pairwise_f1"]

    assert 0 == f1("--threshold", 0.95) < f1() == f1("--threshold", 0.6) < 1
    assert f1("--threshold", 0.9) == 1
    assert "With --threshold 0.9," in cli("evaluate", NAME, *files, "--summary").out
    assert "--threshold" not in cli("evaluate", NAME, *files, "--summary", "--threshold", 0.7).out
    for bad in "1.5", "nan":
        assert "from 0 to 1" in cli("evaluate", NAME, *files, "--threshold", bad).err


@pytest.mark.usefixtures("reading")
def test_every_form_scores_alike(package, frame, tmp_path):
    rows = frame.to_dict("records")
    frame.to_parquet(tmp_path / "a.parquet")
    frame.sample(frac=1, random_state=1).to_csv(tmp_path / "b.csv")
    frame.rename(columns=str.upper).to_csv(tmp_path / "c.csv", sep=";", encoding="utf-8-sig")
    frame.assign(unique_id_l=frame.unique_id_l.str.upper()).to_csv(tmp_path / "d.csv")
    frame.to_json(tmp_path / "e.jsonl", orient="records", lines=True)
    (tmp_path / "f.json").write_text(json.dumps({"pairs": rows}))
    (tmp_path / "g.json.gz").write_bytes(gzip.compress(json.dumps(rows).encode()))
    wanted = api.evaluate(NAME, frame, root(package))
    for path in tmp_path.iterdir():
        report = api.score(TASK, package, path)
        assert (report.metrics, report.model_extra) == (wanted.metrics, wanted.model_extra)


@pytest.mark.usefixtures("reading")
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{a},stranger,0.5", "record 'stranger' is not in this benchmark"),
        ("stranger,{a},0.5", "record 'stranger' is not in this benchmark"),
        ("{b},{a},0.5", "is given twice, also on line 2"),
        ("{c},{c},0.5", "is paired with itself"),
        ("{a},{c},1.1", "less than or equal to 1"),
        ("{a},{c},-0.1", "greater than or equal to 0"),
        ("{a},{c},nan", "match_probability"),
        ("{a},{c},true", "match_probability"),
        ("{a},{c},", "match_probability"),
    ],
)
def test_a_bad_pair_is_refused_with_its_line(row, cause, package, tmp_path):
    a, b, c, *_ = entities(package)
    (tmp_path / "p.csv").write_text(f"{HEADER}{a},{b},0.9\n{row.format(a=a, b=b, c=c)}\n")
    [issue] = TASK.validate(package.public, tmp_path / "p.csv").issues
    assert issue.line == 3 and cause in issue.message
    with pytest.raises(SynthWorldError, match="line 3"):
        api.score(TASK, package, tmp_path / "p.csv")


@pytest.mark.usefixtures("reading")
@pytest.mark.parametrize(
    ("rows", "cause"), [(["00"], "is paired with itself"), (["03", "12", "03"], "is given twice")]
)
def test_a_bad_pair_is_refused_whatever_the_other_rows(rows, cause, package, tmp_path):
    records = list(entities(package))
    lines = (f"{records[int(one)]},{records[int(other)]},0.5\n" for one, other in rows)
    (tmp_path / "p.csv").write_text(HEADER + "".join(lines))
    [issue] = TASK.validate(package.public, tmp_path / "p.csv").issues
    assert cause in issue.message


def test_two_strangers_are_not_one_record_paired_with_itself(package, tmp_path):
    (tmp_path / "p.csv").write_text(f"{HEADER}one,other,0.9\n")
    issues = TASK.validate(package.public, tmp_path / "p.csv").issues
    assert issues and all("is not in this benchmark" in each.message for each in issues)


@pytest.mark.usefixtures("reading")
def test_flags_and_weights_are_no_probabilities(package, frame):
    with pytest.raises(SynthWorldError, match="is true or false"):
        api.evaluate(NAME, frame.assign(match_probability=True), root(package))
    with pytest.raises(SynthWorldError, match="has no column match_probability"):
        api.evaluate(NAME, frame.drop(columns="match_probability"), root(package))


def test_without_pairs_every_record_is_alone(package, tmp_path):
    (tmp_path / "p.csv").write_text(HEADER)
    report = api.score(TASK, package, tmp_path / "p.csv")
    assert report.metric("pairwise_f1").value == report.metric("blocking_recall").value == 0
    assert report.model_extra["best_threshold"] is None


def test_a_threshold_is_never_ignored(package, built):
    with pytest.raises(SynthWorldError, match="no threshold applies"):
        api.evaluate(NAME, clusters_of(entities(package).items()), root(package), threshold=0.9)
    with pytest.raises(SynthWorldError, match="the task risk takes no threshold"):
        api.evaluate("risk", [], root(built("risk")), threshold=0.9)


@pytest.mark.usefixtures("reading")
def test_tables_of_clusters_are_read_alike(package, tmp_path):
    people = clusters_of(entities(package).items())
    rows = [(id, number) for number, ids in enumerate(people) for id in ids]
    table = pandas.DataFrame(rows, columns=["unique_id", "cluster_id"]).assign(match_probability=1)
    table.to_csv(tmp_path / "c.csv")
    for given in table, tmp_path / "c.csv":
        assert api.evaluate(NAME, given, root(package)).failure_count == 0
    for bad, cause in (
        (table[1:], "no prediction"),
        (pandas.concat([table[1:], table[1:2]]), "is given twice"),
        (table.replace({"cluster_id": {0: -1}}), "may mean no cluster"),
    ):
        with pytest.raises(SynthWorldError, match=cause):
            api.evaluate(NAME, bad, root(package))


def test_the_report_page_draws_the_curve(package, frame, cli, tmp_path):
    (tmp_path / "r.json").write_text(api.evaluate(NAME, frame, root(package)).model_dump_json())
    assert cli("compare", tmp_path / "r.json", "--html", tmp_path / "r.html").code == 0
    assert "Best F1 1.000, from 0.9" in (tmp_path / "r.html").read_text(encoding="utf-8")
