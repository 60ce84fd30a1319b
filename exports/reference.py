"""The generated part of the manual: the data dictionary and the JSON Schemas."""

from collections.abc import Iterator
from pkgutil import resolve_name
from typing import Any

import msgspec
from pydantic import TypeAdapter

from synthworld import registry
from synthworld.core.canonical import canonical
from synthworld.core.config import Request
from synthworld.core.family import Family

from .dictionary import render
from .tables import configs_of

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
DOCUMENTS = {
    "report": ("synthworld.core.report:Report", "What `evaluate` prints"),
    "validation": ("synthworld.core.report:Validation", "What `validate --json` prints"),
    "audit": ("synthworld.core.report:Audit", "What `audit --json` prints"),
    "comparison": ("synthworld.scoring.comparison:Comparison", "What `compare --json` prints"),
    "manifest": ("synthworld.core.manifest:Manifest", "A tree's manifest, but for Asteria's style"),
    "receipt": ("synthworld.core.receipt:Receipt", "The receipt beside a submission"),
    "release": (f"{__package__}.manifest:Release", "A release's manifest"),
    "gates": ("synthworld.scoring.gates:Gates", "A gates file"),
    "topology": (
        "synthworld.worlds.organisation.topology.schema:Topology",
        "An enterprise topology",
    ),
}


def family_schema(family: Family) -> dict[str, Any]:
    """A row of each table, and the settings of each kind of config that a golden uses."""
    tables = configs_of(family)
    rows, records = msgspec.json.schema_components([table.record for table in tables.values()])
    settings = list(family.goldens.values()) or [{}]
    kinds = dict.fromkeys(type(family.configure(Request(settings=each))) for each in settings)
    configs, models = TypeAdapter.json_schemas(
        [(kind, "validation", TypeAdapter(kind)) for kind in kinds],
        ref_template="#/$defs/config/$defs/{model}",
    )
    for kind in kinds:
        for name in (name for name, field in kind.model_fields.items() if field.exclude):
            del models["$defs"][kind.__name__]["properties"][name]
    named = dict(zip(tables, rows, strict=True))
    config = {"anyOf": list(configs.values()), "$defs": _used(models["$defs"], configs.values())}
    return DIALECT | {"$defs": records | named | {"config": config}}


def _used(definitions: dict[str, Any], roots: Any) -> dict[str, Any]:
    """The definitions that the roots refer to, directly or not."""
    text = canonical(list(roots)).decode()
    direct = {name: each for name, each in definitions.items() if f'/{name}"' in text}
    rest = {name: each for name, each in definitions.items() if name not in direct}
    return direct | (_used(rest, direct.values()) if direct else {})


def prediction_models(families: list[Family]) -> Iterator[tuple[str, tuple[Any, str]]]:
    """As in `DOCUMENTS`: each task's whole document if it declares one, or else its row."""
    for task in (task for family in families for task in family.tasks):
        if record := task.prediction:
            form = record.form
            name = form.schema or f"{task.name}-prediction"
            if form.document:
                yield name, (form.document(), "A whole prediction")
            else:
                yield name, (record, f"The prediction for one {form.noun}")


def pages() -> dict[str, bytes]:
    """Each generated file, by its path under docs/."""
    families = registry.families()
    documents = {name: (resolve_name(target), text) for name, (target, text) in DOCUMENTS.items()}
    documents.update(prediction_models(families))
    schemas = {family.name: family_schema(family) for family in families} | {
        name: DIALECT | model.model_json_schema() for name, (model, _) in documents.items()
    }
    dictionary = render("data-dictionary.md.j2", families=families, documents=documents)
    files = {f"schemas/{name}.json": canonical(schema) for name, schema in schemas.items()}
    return {"data-dictionary.md": dictionary.encode(), **files}
