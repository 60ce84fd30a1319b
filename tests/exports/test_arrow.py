import io
from datetime import UTC, date, datetime
from typing import Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from synthworld_assets.exports.arrow import column_of, to_arrow
from synthworld_assets.exports.tables import configs_of

from synthworld import registry
from synthworld.agentic.records import Event
from synthworld.core.errors import SynthWorldError
from synthworld.core.records import Record
from synthworld_assets.exports import schema_of, to_records


class Left(Record, frozen=True, kw_only=True, tag="left"):
    shared: Literal["a"]
    counts: dict[str, int]


class Right(Record, frozen=True, kw_only=True, tag="right", omit_defaults=True):
    shared: str
    day: date | None = None
    size: int = 3


class Node(Record, frozen=True, kw_only=True):
    children: tuple["Node", ...]


class Everything(Record, frozen=True, kw_only=True):
    text: str
    at: datetime
    share: float
    sides: tuple[Left | Right, ...]
    maybe: Right | None
    mixed: str | int | bool | tuple[str, ...] | None
    pair: tuple[str, int]
    span: tuple[int, int]
    node: Node
    anything: Any


whole = st.integers(-(2**63), 2**63 - 1)
rights = st.builds(Right, shared=st.text(), day=st.none() | st.dates(), size=st.just(3) | whole)
everything = st.builds(
    Everything,
    text=st.text() | st.just("2026-01-01T00:00:00Z"),
    at=st.datetimes(timezones=st.just(UTC)),
    share=st.floats(allow_nan=False, allow_infinity=False),
    sides=st.lists(
        st.builds(Left, shared=st.just("a"), counts=st.dictionaries(st.text(), whole)) | rights,
        max_size=3,
    ).map(tuple),
    maybe=st.none() | rights,
    mixed=st.none() | st.text() | whole | st.booleans() | st.lists(st.text()).map(tuple),
    pair=st.tuples(st.text(), whole),
    span=st.tuples(whole, whole),
    node=st.sampled_from([Node(children=()), Node(children=(Node(children=()),))]),
    anything=st.none() | st.text() | st.dictionaries(st.text(), whole),
)


@given(st.lists(everything, min_size=1, max_size=3))
def test_records_come_back_from_parquet(records):
    pq.write_table(to_arrow(Everything, records), file := io.BytesIO())
    assert list(to_records(Everything, pq.read_table(file).to_pylist())) == records


def test_an_events_payload_is_typed_and_nested():
    payload = schema_of(Event).field("payload").type
    proposal = payload["attempt"].type["proposed_delegation"].type
    assert payload["event_type"].type == pa.string()
    assert proposal["expires_at"].type == pa.timestamp("us", "UTC")
    assert proposal["capability"].type["scopes"].type == pa.list_(pa.string())


@pytest.mark.parametrize("family", registry.family_names())
def test_only_values_of_any_shape_fall_back_to_json_text(family):
    of_any_shape = "wallet-presentations", "wallet-requests"  # a credential's claims, a query
    for config, table in configs_of(registry.family(family)).items():
        assert ("arrow.json" in str(column_of(table.record).type)) == (config in of_any_shape), (
            config
        )


def test_variants_that_disagree_on_a_type_are_refused():
    class Other(Record, frozen=True, kw_only=True, tag="other"):
        shared: int

    class Row(Record, frozen=True, kw_only=True):
        side: Left | Other

    with pytest.raises(SynthWorldError, match=r"Left\.shared: has different types"):
        schema_of(Row)
