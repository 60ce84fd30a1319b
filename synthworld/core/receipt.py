"""The receipt beside a submission: which system wrote these bytes, from which public tree."""

from pathlib import Path

from synthworld.core.canonical import file_sha256
from synthworld.core.errors import SynthWorldError
from synthworld.core.inputs import read_json, validated
from synthworld.core.package import Tree
from synthworld.core.records import Model


class Receipt(Model):
    schema_version: str = "1.0.0"
    task: str
    public_artifact_set_sha256: str
    system: str
    system_version: str | None = None
    policy_sha256: str | None = None
    predictions_sha256: str


def receipt_path(predictions: Path) -> Path:
    return predictions.with_name(f"{predictions.name}.receipt.json")


def read_receipt(predictions: Path, public: Tree) -> Receipt | None:
    """The receipt of a submission, if it has one. A receipt for another package is refused.

    One for other bytes says nothing about this file, which was edited or replaced since.
    """
    path = receipt_path(predictions)
    if not path.is_file():
        return None
    receipt = validated(Receipt, read_json(path), path)
    if public.manifest and receipt.public_artifact_set_sha256 != public.digest:
        raise SynthWorldError(
            f"names another package ({receipt.public_artifact_set_sha256[:12]}) than the one "
            f"being used ({public.digest[:12]})",
            path,
            "give --benchmark-root for the package that the system ran on",
            code="other_package",
        )
    return receipt if receipt.predictions_sha256 == file_sha256(predictions) else None
