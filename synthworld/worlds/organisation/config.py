"""What an organisation's benchmark depends on. A team's topology stays out of every dump of it."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, InstanceOf

from synthworld.core.config import GIVEN, Config, Request
from synthworld.core.errors import SynthWorldError
from synthworld.core.inputs import read_settings
from synthworld.worlds.organisation.compiler import Compiled
from synthworld.worlds.organisation.topology import schema
from synthworld.worlds.organisation.topology.diagnostics import Document
from synthworld.worlds.organisation.topology.reading import checked, open_document


class UniverseConfig(Config):
    """Without a topology, the scaffold is used with a public salt that follows from the seed."""

    topology_sha256: str | None = None
    topology: InstanceOf[schema.Topology] | None = Field(None, exclude=True, repr=False)

    @classmethod
    def from_request(cls, request: Request) -> Self:
        """The file is a topology or an export, or else settings that may name such files.

        A path in a file of settings is relative to that file.
        """
        file, settings = request.file, {}
        document = _topology_in(file, request) if file else None
        if file and not document:
            settings = read_settings(file)
        fields, paths = settings | request.given(), {}
        for name in "topology", "policy", "access":
            folder = file.parent if file and name not in request.settings else Path()
            paths[name] = _path(name, fields.pop(name, None), folder, request.place_of(name))
        if paths["topology"]:
            document = open_document(
                paths["topology"], paths["access"], bool(fields.get("own_names"))
            )
        if paths["access"] and not (document and document.imported):
            remedy = "give the export as --config; a topology has its own `role_grants`"
            raise SynthWorldError("an access table needs an export", paths["access"], remedy)
        if paths["policy"] and not document:
            raise SynthWorldError(
                "a policy needs its topology", paths["policy"], "name `topology` as well"
            )
        topology = checked(document, paths["policy"]) if document else None
        fields |= {"topology": topology, "topology_sha256": topology and topology.digest()}
        return request.resolve(cls, fields=cls.completed(fields))

    @classmethod
    def completed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Where a family works out some fields from others."""
        return fields

    def recorded(self) -> dict[str, Any] | None:
        return None if self.topology else self.model_dump(mode="json", exclude={"topology_sha256"})

    def compiled(self, workers: int = 1) -> Compiled:
        if self.topology:
            return Compiled(self.topology, self.seed, workers)
        from synthworld.worlds.organisation.topology.scaffold import scaffold_topology

        return Compiled(scaffold_topology(self.seed), self.seed)


def _topology_in(file: Path, request: Request) -> Document | None:
    """None for a file of settings, which may have a `policy` too."""
    if file.suffix.lower() == ".toml":
        return None
    access = _path("access", request.settings.get("access"), Path(), GIVEN)
    document = open_document(file, access, bool(request.settings.get("own_names")))
    sections = document.data.keys() & schema.SECTIONS.keys()
    return document if sections - {"policy"} else None


def _path(name: str, value: object, folder: Path, place: object) -> Path | None:
    if value is not None and not isinstance(value, str | Path):
        remedy = "give the path of a file; a topology itself starts with `blueprint:`"
        raise SynthWorldError(f"{name} is not a path", place, remedy)
    return None if value is None else folder / value
