"""Croissant 1.0 metadata: a file object and a record set for each Parquet file."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

import pyarrow as pa

from synthworld import registry

from .arrow import Column, column_of
from .manifest import Release, ReleasedTable
from .tables import configs_of

RELEASED = date(2027, 1, 5)
"""When these generators were released. It dates a release, since no clock may enter its bytes."""
OWN_LICENSE = "publisher-terms"
"""What the licence of a user's packages is called. Its text is the user's to add, as `LICENSE`."""

_TERMS = (
    "citeAs column equivalentProperty extract field fileObject fileProperty fileSet format "
    "includes isLiveDataset jsonPath key md5 parentField path recordSet references regex "
    "repeated replace samplingRate separator source subField transform "
)
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}
_TYPES = {
    pa.string(): "sc:Text",
    pa.json_(): "sc:Text",
    pa.int64(): "sc:Integer",
    pa.float64(): "sc:Float",
    pa.bool_(): "sc:Boolean",
    pa.date32(): "sc:Date",
    pa.timestamp("us", "UTC"): "sc:DateTime",
}


def croissant(
    release: Release, files: Mapping[str, str], repo: str | None, published: date | None
) -> dict[str, Any]:
    own_license = {"@type": "sc:CreativeWork", "name": OWN_LICENSE}
    return {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": "SynthWorld",
        "description": "Deterministic, safely fictional identity worlds with an answer key.",
        "alternateName": release.tag,
        "creator": {"@type": "sc:Organization", "name": "SynthWorld"},
        "datePublished": (published or RELEASED).isoformat(),
        "license": "https://www.apache.org/licenses/LICENSE-2.0"
        if release.licensed
        else own_license,
        "url": f"https://huggingface.co/datasets/{repo}" if repo else "README.md",
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": table.path,
                "name": table.path,
                "contentUrl": table.path,
                "encodingFormat": "application/x-parquet",
                "sha256": files[table.path],
            }
            for table in release.tables
        ],
        "recordSet": [_record_set(table) for table in release.tables],
    }


def _record_set(released: ReleasedTable) -> dict[str, Any]:
    table = configs_of(registry.family(released.family))[released.config]
    name = f"{released.config}-{released.split}"
    return {
        "@type": "cr:RecordSet",
        "@id": name,
        "name": name,
        "description": table.description,
        "field": [
            _field(f"{name}/{field}", field, column, released.path)
            for field, column in column_of(table.record).children
        ],
    }


def _field(identifier: str, name: str, column: Column, file: str) -> dict[str, Any]:
    source = {"fileObject": {"@id": file}, "extract": {"column": name}}
    if not column.children:
        return _leaf(identifier, column, source, repeated=False)
    listed = pa.types.is_list(column.type)
    parts = []
    for path, leaf, lists in _leaves(column, (), listed):
        steps = {"transform": [{"jsonPath": f"'{step}'"} for step in path]}
        part = f"{identifier}/{'.'.join(path)}"
        parts.append(_leaf(part, leaf, source | steps, repeated=lists and not listed))
    return _node(identifier, column, listed) | {"subField": parts}


def _leaves(
    column: Column, path: tuple[str, ...], in_list: bool
) -> Iterator[tuple[tuple[str, ...], Column, bool]]:
    """Croissant's transforms reach through one list of records. What lies deeper is left out."""
    for name, child in column.children:
        listed = pa.types.is_list(child.type)
        if not child.children:
            yield (*path, name), child, in_list
        elif not (in_list and listed):
            yield from _leaves(child, (*path, name), in_list or listed)


def _leaf(identifier: str, column: Column, source: object, *, repeated: bool) -> dict[str, Any]:
    kind = column.type
    while pa.types.is_list(kind):
        kind, repeated = kind.value_type, True
    return _node(identifier, column, repeated) | {"dataType": _TYPES[kind], "source": source}


def _node(identifier: str, column: Column, repeated: bool) -> dict[str, Any]:
    return {
        "@type": "cr:Field",
        "@id": identifier,
        "name": identifier,
        **({"description": column.description} if column.description else {}),
        **({"repeated": True} if repeated else {}),
    }
