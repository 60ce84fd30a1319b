import json
from itertools import islice

import pytest
from jsonschema import Draft202012Validator
from synthworld_assets.exports.tables import configs_of

from synthworld import api, registry
from synthworld.core.canonical import canonical
from synthworld.systems.run import run_system
from synthworld_assets.exports import goldens, reference
from tests.lineage.support import ROOT

DOCS = ROOT / "docs"


def fits(value, schema, definition=None):
    pointer = {"$ref": f"#/$defs/{definition}"} if definition else {}
    return Draft202012Validator(schema | pointer).is_valid(json.loads(canonical(value)))


def committed(name):
    return json.loads((DOCS / f"schemas/{name}.json").read_text(encoding="utf-8"))


def test_the_dictionary_and_the_schemas_are_current():
    paths = [DOCS / "data-dictionary.md", *DOCS.glob("schemas/*")]
    held, made = {p.relative_to(DOCS).as_posix(): p.read_bytes() for p in paths}, reference.pages()
    stale = [name for name in held | made if held.get(name) != made.get(name)]
    assert not stale, "run `make dictionary`"


@pytest.mark.parametrize("name", registry.family_names())
def test_a_familys_rows_and_settings_fit_its_schema(name, golden_packages):
    golden = goldens.registered([name])[0]
    schema = reference.family_schema(golden.family)
    for config, table in configs_of(golden.family).items():
        for row in islice(table.rows(golden_packages[golden.name]), 3):
            assert fits(row, schema, config), config
        assert not fits({"unknown": 1}, schema, config)
    assert fits(golden.settings, schema, "config")
    assert not fits({"unknown": 1}, schema, "config")


def test_what_the_commands_write_fits_the_schemas(tmp_path):
    package = api.build("agentic", tmp_path / "world", api.Request(tier="smoke"))
    receipt = run_system("reference", package.public, trace := tmp_path / "trace.jsonl")
    documents = {
        "receipt": receipt,
        "manifest": package.evaluator.manifest.document(),
        "agentic-trace": json.loads(trace.read_text().splitlines()[0]),
        "report": api.evaluate("agentic", trace, tmp_path / "world"),
    }
    assert [name for name, value in documents.items() if not fits(value, committed(name))] == []
