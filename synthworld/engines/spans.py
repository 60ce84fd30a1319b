"""A method whose answer is spans of a text, as any of the known tools gives them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from synthworld.engines.methods import Listing
from synthworld.scoring.spans.shapes import listed_spans, span_fields


@dataclass(frozen=True, kw_only=True)
class SpanListing(Listing):
    """The first field of `item` holds the label. A span may be a tool's own object."""

    def checked(self, answer: object, *arguments: Any) -> Any:
        return self.spans(answer)

    def trusted(self, answer: Any, *arguments: Any) -> Any:
        return list(map(self.named, dict.fromkeys(answer)))

    def spans(self, answer: Any) -> list[dict[str, Any]]:
        unit = answer.get("offsets") if isinstance(answer, Mapping) else None
        if not hasattr(answer, "columns"):  # a data frame is read as any listing's is
            is_failure = isinstance(answer, Mapping) and answer.get("error")
            if not is_failure and (listed := listed_spans(answer)) is not None:
                answer = listed
            if isinstance(answer, Iterable) and not isinstance(answer, Mapping | str):
                answer = [span_fields(item, self.item[0]) for item in answer]
        spans = (span_fields(item, self.item[0], unit) for item in self.items(self.fields(answer)))
        return [self.row(self.named(span), {}) for span in spans]
