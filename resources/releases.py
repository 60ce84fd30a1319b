"""The golden benchmarks' store, and the dataset repository on the Hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dagster as dg

from synthworld.core.errors import SynthWorldError
from synthworld.core.outputs import beside, move_directory

from .stores import Folder

if TYPE_CHECKING:
    from synthworld_assets import exports


class ReleaseStore(dg.ConfigurableResource[Any]):
    """Holds each stage of a release in a folder named by its digest, under OUTPUT/goldens."""

    root: str
    lock_file: str | None = None
    """Another golden lock than our own."""
    families: list[str] = []  # noqa: RUF012
    """Only these families' goldens."""

    def lock(self) -> "exports.Lock":
        from synthworld_assets import exports

        return exports.read_lock(Path(self.lock_file or exports.LOCK))

    def _folder(self) -> Folder:
        return Folder(self.root, "goldens", "release")

    def keep(self, stage: str, digest: str, made: Path) -> Path:
        """Moves a finished folder into place, as the latest of its stage."""
        kept = self._folder().path / f"{stage}-{digest[:12]}"
        move_directory(made, kept)
        self._folder().remember(stage, kept.name)
        return kept

    def latest(self, stage: str) -> Path:
        if not (name := self._folder().recall(stage)):
            raise SynthWorldError(f"there are no {stage} yet", remedy="run the job export_release")
        return self._folder().path / str(name)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder on the store's disk."""
        with beside(self._folder().path / "stage") as folder:
            folder.mkdir()
            yield folder


class HubResource(dg.ConfigurableResource[Any]):
    """The token is no setting: the client reads HF_TOKEN or its own login, so no run stores it."""

    repo: str | None = None
    public: bool = False
    """Whether a repository that has to be created is public."""

    def hub(self) -> "exports.Hub":
        from synthworld_assets import exports

        if not self.repo:
            remedy = "set SYNTHWORLD_REPO=OWNER/NAME, and start the UI again"
            raise SynthWorldError("no repository is set", remedy=remedy)
        return exports.Hub(self.repo)
