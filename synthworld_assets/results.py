"""What an asset tells Dagster: its digest as the data version, with counts and a preview."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.events import EngineEventData

from synthworld.core.canonical import set_digest, sha256
from synthworld.core.errors import ExistsError
from synthworld.core.outputs import write_new
from synthworld_assets.page_server import address_of
from synthworld_assets.resources import Folder

PREVIEW_BYTES = 1500
_LINKS_IN_AN_EVENT = 3
OPEN_IT = "The link works while `synthworld ui` runs. The file opens in any browser, offline."
NOTHING = "This family has nothing of this kind."
NO_PREVIEW = "Answers are never previewed."
BENCHMARK_TAG = "benchmark"
"""Names the benchmark of a run that has no partition."""

Result = dg.MaterializeResult[Any]


def result(digest: str, asset_key: str | None = None, /, **metadata: Any) -> Result:
    return dg.MaterializeResult(
        asset_key=asset_key,
        data_version=dg.DataVersion(digest),
        metadata={**metadata, "sha256": digest},
    )


@contextmanager
def never_replacing(folder: Folder) -> Iterator[None]:
    """Gives another remedy for a path that is taken: removing one file would mix two worlds."""
    try:
        yield
    except ExistsError as error:
        cause = f"{error.cause}: another version or config made it, or it was edited"
        remedy = "it was kept; use a new label or another output folder, or move"
        raise ExistsError(cause, error.place, f"{remedy} {folder.benchmark} away") from None


def written(folder: Folder, files: Mapping[str, bytes], **metadata: Any) -> Result:
    """Stores an asset's files, or finds the same bytes there. One file's digest is the asset's."""
    if not files:
        return not_applicable()
    with never_replacing(folder):
        for name, data in files.items():
            write_new(folder.path / name, data, same_ok=True)
    digests = {name: sha256(data) for name, data in files.items()}
    first = next(iter(files))
    metadata.setdefault("preview", preview(files[first]))
    return result(
        digests[first] if len(files) == 1 else set_digest(digests),
        **metadata,
        folder=folder.path,
        files=[*files],
        bytes=sum(map(len, files.values())),
    )


def pages_written(
    folder: Folder, pages: Mapping[str, tuple[str, bytes]], **metadata: Any
) -> Result:
    """Stores each title's page under its name, with a link to it and its full path."""
    if not pages:
        return result(set_digest({}), files=[], preview=NOTHING, **metadata)
    paths = {title: folder.path / name for title, (name, _) in pages.items()}
    places = {f"{title} file": path for title, path in paths.items()}
    return written(
        folder, dict(pages.values()), **links(paths) | metadata | places, preview=OPEN_IT
    )


def links(pages: Mapping[str, Path]) -> dict[str, Any]:
    return {title: dg.MetadataValue.url(address_of(path)) for title, path in pages.items()}


def announce_pages(
    context: dg.OpExecutionContext, subject: str, metadata: Mapping[str, Any] | None
) -> None:
    """A run opens at the end of its log, and folds long events. So the links get short ones.

    The first links are logged last, where they are surest to be in view.
    """
    found = [each for each in (metadata or {}).items() if isinstance(each[1], dg.UrlMetadataValue)]
    for start in reversed(range(0, len(found), _LINKS_IN_AN_EVENT)):
        some = EngineEventData(dict(found[start : start + _LINKS_IN_AN_EVENT]))
        context.instance.report_engine_event(f"Pages of {subject}:", context.run, some)


def not_applicable(why: str = NOTHING) -> Result:
    return result(set_digest({}), files=[], preview=why)


def preview(data: bytes) -> dg.MetadataValue[str]:
    """The start of a file, as an indented block, in which Markdown stays text."""
    lines = data[:PREVIEW_BYTES].decode(errors="ignore").splitlines()
    return dg.MetadataValue.md("\n".join(f"    {line}" for line in lines))


def file_preview(path: Path) -> dg.MetadataValue[str]:
    with path.open("rb") as file:
        return preview(file.read(PREVIEW_BYTES))


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> dg.TableMetadataValue:
    """A table whose cells the UI shows as text."""
    records = [dg.TableRecord(dict(zip(header, map(str, row), strict=True))) for row in rows]
    return dg.MetadataValue.table(records, dg.TableSchema([dg.TableColumn(n) for n in header]))
