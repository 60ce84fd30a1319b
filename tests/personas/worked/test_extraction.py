from string import ascii_lowercase

import pytest

from tests.personas.worked.support import Benchmark, failures, metrics, slices

TRUE = {
    "a": [
        ("email", 0, 4, "plain"),
        ("phone", 4, 8, "varied"),
        ("phone", 10, 14, "plain"),
        ("username", 20, 22, "plain"),
    ],
    "b": [],
    "c": [],
    "d": [("address", 1, 26, "plain")],
}
FORMS = {"a": "chat", "b": "log", "c": "log", "d": "table"}
SAID = {
    "a": [
        ("email", 0, 4),  # exact, and given twice
        ("email", 0, 4),
        ("phone", 4, 6),  # just half of the union
        ("email", 8, 10),  # touches two true spans
        ("phone", 13, 17),  # overlaps by one character
        ("email", 20, 22),  # of another class
    ],
    "b": [("email", 0, 1)],
    "c": [],
    "d": [("address", 1, 26)],
}


def page(name):
    return {"source_type": "breach", "source_record_id": name}


def span(data_class, start, end):
    return {"data_class": data_class, "start": start, "end": end}


def shown(data_class, start, end):
    return span(data_class, start, end) | {"text": ascii_lowercase[start:end]}


def rows(said):
    return [page(name) | {"spans": [span(*each) for each in said[name]]} for name in said]


def made(folder, true=TRUE, ours=True, content=ascii_lowercase):
    """SynthWorld 0.18 names no styles and no forms."""
    keys = {
        name: {
            "content_persona_id": "persona-0012" if name == "b" else "persona-0003",
            "form": FORMS[name] if ours else None,
            "spans": [
                span(kind, start, end)
                | {"text": content[start:end], "style": style if ours else None}
                for kind, start, end, style in spans
            ],
        }
        for name, spans in true.items()
    }
    pages = [page(name) | {"title": "t", "content": content} for name in true]
    answers = [page(name) | {"answer_key": key} for name, key in keys.items()]
    return Benchmark("extraction", folder, {"pages": pages}, {"answers": answers})


def test_metrics_and_slices(tmp_path):
    report = made(tmp_path).score(rows(SAID))
    assert (report.task, report.seed, report.persona_count) == ("extraction", 7, 12)
    assert metrics(report) == {
        "exact_precision": (2 / 7, 7),
        "exact_recall": (2 / 5, 5),
        "exact_f1": (1 / 3, 5),
        "relaxed_precision": (3 / 7, 7),
        "relaxed_recall": (3 / 5, 5),
        "relaxed_f1": (1 / 2, 5),
    }
    assert slices(report) == [
        ("data_class", "phone", "missed", 2, 2),
        ("data_class", "username", "missed", 1, 1),
        ("overall", "all", "spurious", 5, 7),
        ("style", "address:plain", "missed", 0, 1),
        ("style", "email:plain", "missed", 0, 1),
        ("style", "phone:plain", "missed", 1, 1),
        ("style", "phone:varied", "missed", 1, 1),
        ("style", "username:plain", "missed", 1, 1),
        ("form", "chat", "missed", 3, 4),
        ("form", "table", "missed", 0, 1),
        ("page", "negative", "spurious", 1, 2),
    ]


def test_failures(tmp_path):
    report = made(tmp_path).score(rows(SAID))
    far, shifted = (
        "no personal value is there",
        "it starts 3 characters late and ends 3 characters late",
    )
    assert report.failure_count == 8
    assert failures(report) == [
        ("a", "missed", shown("phone", 4, 8), None, "varied phone in chat"),
        ("a", "missed", shown("phone", 10, 14), None, "plain phone in chat"),
        ("a", "missed", shown("username", 20, 22), None, "plain username in chat"),
        ("a", "spurious", None, shown("email", 8, 10), far),
        (
            "a",
            "spurious",
            shown("username", 20, 22),
            shown("email", 20, 22),
            "it is of another class",
        ),
        ("a", "spurious", shown("phone", 4, 8), shown("phone", 4, 6), "it ends 2 characters early"),
        ("a", "spurious", shown("phone", 10, 14), shown("phone", 13, 17), shifted),
        ("b", "spurious", None, shown("email", 0, 1), far),
    ]


def test_answers_without_styles_and_forms_get_no_slices_for_them(tmp_path):
    report = made(tmp_path, ours=False).score(rows(SAID))
    assert [each.dimension for each in report.slices] == ["data_class", "data_class", "overall"]
    assert report.failures[0].why == "true phone in a page"


@pytest.mark.parametrize(
    ("start", "end", "matched"),
    [(2, 5, 1), (2, 4, 0), (0, 12, 1), (0, 13, 0), (4, 10, 1), (5, 9, 0)],
)
def test_a_relaxed_match_covers_half_of_the_union(start, end, matched, tmp_path):
    benchmark = made(tmp_path, {"a": [("email", 2, 8, "plain")]})
    report = benchmark.score(rows({"a": [("email", start, end)]}))
    assert report.metric("relaxed_recall").numerator == matched


def test_a_span_that_covers_two_is_kept_for_the_second(tmp_path):
    benchmark = made(tmp_path, {"a": [("email", 0, 4, "plain"), ("email", 4, 8, "plain")]})
    report = benchmark.score(rows({"a": [("email", 0, 8), ("email", 1, 4)]}))
    assert report.metric("relaxed_recall").value == 1


def test_people_who_are_not_numbered_are_not_counted(tmp_path):
    benchmark = made(tmp_path, {"a": []})
    benchmark.answers["answers"][0]["answer_key"]["content_persona_id"] = "amy"
    assert benchmark.score([]).persona_count == 0


def test_no_predictions_give_null_precision(tmp_path):
    report = made(tmp_path).score({"predictions": []})
    assert [each.value for each in report.metrics] == [None, 0, None] * 2


def test_a_report_stays_small_whatever_is_predicted(tmp_path):
    said = {"a": [("email", start, 5000) for start in range(1001)]}
    report = made(tmp_path, {"a": []}, content="x" * 300).score(rows(said))
    assert (report.failure_count, len(report.failures)) == (1001, 1000)
    assert report.failures[0].observed["text"] == "x" * 200


def test_a_table_has_a_row_for_each_span_or_empty_page(tmp_path):
    lines = [f"breach,{name},{a},{b},{c}" for name in SAID for a, b, c in SAID[name]]
    table = ["source_type,source_record_id,data_class,start,end", *lines, "breach,c,,,"]
    benchmark = made(tmp_path)
    assert benchmark.score("\n".join(table), "p.csv").slices == benchmark.score(rows(SAID)).slices
    half = f"{table[0]}\nbreach,a,email,1,"
    assert benchmark.issues(half, "p.csv") == ["line 2: spans.0.end: Field required [invalid_row]"]


def test_json_may_have_the_rows_of_a_table(tmp_path):
    flat = [page("c") | span(None, None, None)]
    flat += [page(name) | span(*each) for name in "ab" for each in SAID[name]]
    benchmark = made(tmp_path)
    assert benchmark.score(flat + rows(SAID)[-1:]).slices == benchmark.score(rows(SAID)).slices
    assert benchmark.issues([*flat, 1])[0].startswith("predictions[8]: not a JSON object")


@pytest.mark.parametrize(
    ("predictions", "problem"),
    [
        (rows({"a": [("email", 1, 1)]}), "predictions[0]: spans.0: end must be greater than start"),
        (rows({"a": [("email", -1, 1)]}), "predictions[0]: spans.0.start: "),
        (rows({"a": [("email", 0.5, 1)]}), "predictions[0]: spans.0.start: "),
        (rows({"a": [("password", 0, 1)]}), "predictions[0]: spans.0.data_class: "),
        (rows({"a": []}) * 2, "predictions[1]: page ('breach', 'a') is given twice"),
        ([1], "predictions[0]: not a JSON object"),
        (rows({"z": []}), "predictions[0]: breach page 'z' is not in this benchmark"),
        (
            [rows({"a": []})[0] | {"source_type": "social"}],
            "predictions[0]: social page 'a' is not",
        ),
        ([rows({"a": []})[0] | {"score": 1}], "predictions[0]: score: is not a known field"),
        ([rows({"a": []})[0] | {"synthetic": False}], "predictions[0]: synthetic: "),
    ],
)
def test_bad_predictions(predictions, problem, tmp_path):
    (issue,) = made(tmp_path).issues(predictions)
    assert issue.startswith(problem)


def test_each_row_for_an_unknown_page_is_one_problem(tmp_path):
    found = made(tmp_path).validate(rows({"y": [], "z": []}))
    assert [issue.code for issue in found.issues] == ["unknown_id"] * 2


@pytest.mark.parametrize(
    "spans", [[(0, 4), (3, 6)], [(4, 6), (0, 2)], [(3, 3)], [(-1, 26)], [(24, 27)]]
)
def test_true_spans_must_be_in_order_apart_and_inside_the_page(spans, tmp_path):
    benchmark = made(tmp_path, {"a": [("email", *each, "plain") for each in spans]})
    assert benchmark.refusal([]).cause == "a span does not fit page a"


def test_answers_must_be_those_of_the_pages(tmp_path):
    benchmark = made(tmp_path)
    answers = benchmark.answers["answers"]
    for wrong, cause in (
        (answers[1:], "has no answer for 1 pages"),
        (answers + answers[1:2], "page b is not public, or comes twice"),
    ):
        benchmark.answers = {"answers": wrong}
        assert benchmark.refusal([]).cause == cause
    benchmark.answers = {"answers": answers}
    benchmark.public["pages"][0]["content"] = ascii_lowercase.upper()
    assert benchmark.refusal([]).cause == "a span does not fit page a"
    assert made(tmp_path, {}).refusal([]).cause == "has no pages"
