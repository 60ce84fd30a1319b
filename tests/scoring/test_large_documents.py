"""A large document is read a few rows at a time, and must come to the same as one read whole."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthworld.core.canonical import canonical
from synthworld.core.errors import SynthWorldError
from synthworld.core.inputs import parse_json
from synthworld.scoring import documents
from synthworld.scoring.documents import Listed, encoded, pieces, read_document
from tests.scoring.documents import answers_of, report_of

KEYS = st.sampled_from(["a", "b", "é", '["a"]'])
VALUES = st.recursive(
    st.none() | st.integers() | KEYS,
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
    max_leaves=30,
)
ROWS = ",\n".join(['{"id": 1}'] * 5)


@pytest.fixture
def all_is_large(monkeypatch):
    monkeypatch.setattr(documents, "LARGE_BYTES", 12)
    monkeypatch.setattr(documents, "_ROWS_AT_A_TIME", 2)


def whole(value):
    if isinstance(value, dict):
        return {key: whole(each) for key, each in value.items()}
    return list(map(whole, value)) if isinstance(value, list | Listed) else value


def test_any_document_is_read_as_it_was_written(all_is_large, tmp_path):
    @settings(derandomize=True, max_examples=100, deadline=None)
    @given(VALUES, st.sampled_from([None, 1]), st.booleans())
    def check(value, indent, nested):
        document = {"one": value, "same": value}
        (tmp_path / "d").write_text(json.dumps(document, indent=indent), encoding="utf-8-sig")
        assert whole(read_document(tmp_path / "d", parse_json, nested=nested)) == document

    check()


def test_a_large_list_is_not_parsed_until_it_is_asked_for(all_is_large, tmp_path):
    (tmp_path / "d").write_text(f'{{"outer": [{{"rows": [{ROWS}]}}]}}')
    assert isinstance(read_document(tmp_path / "d", parse_json)["outer"], Listed)
    [outer] = read_document(tmp_path / "d", parse_json, nested=True)["outer"]
    assert isinstance(outer["rows"], Listed)


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        f'{{"rows": [{ROWS}],\n"rows": [{ROWS}]}}',
        f'{{"rows": [{ROWS}],\n"rows": []}}',
        f'{{"rows": [{ROWS},\n{{"id": 1, "id": 2}}]}}',
        f'{{"rows": [{ROWS},\n{{"id": }}]}}',
    ],
)
def test_an_error_names_its_line(text, nested, all_is_large, tmp_path):
    (tmp_path / "d").write_text(text)
    with pytest.raises(SynthWorldError, match="is not valid JSON") as caught:
        read_document(tmp_path / "d", parse_json, nested=nested)
    assert caught.value.line == 6


@pytest.mark.parametrize("rows", [[], [{"b": "é", "a": [1.5]}, None]])
def test_a_document_in_pieces_has_the_canonical_bytes(rows):
    lazy = {"z": 1, "rows": Listed(map(encoded, rows))}
    assert b"".join(pieces(lazy)) + b"\n" == canonical({"z": 1, "rows": rows})
    assert b"".join(pieces(Listed(rows))) + b"\n" == canonical(rows)


@pytest.mark.parametrize(
    ("name", "system"),
    [("entity-resolution", "exact-name"), ("extraction", "regex"), ("identity-fabric", "naive")],
)
def test_the_report_is_the_same(name, system, package_of, tmp_path, request):
    package = package_of(name)
    document = answers_of(system, name, package, tmp_path)
    usual = report_of(document, name, package, tmp_path)
    request.getfixturevalue("all_is_large")
    assert report_of(document, name, package, tmp_path) == usual
