"""The installed SynthWorld as a wheel, so that a release holds the software that scores it."""

import hashlib
from base64 import urlsafe_b64encode
from functools import cache
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import synthworld

_FORMAT = b"Wheel-Version: 1.0\nGenerator: synthworld\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _stem() -> str:
    return f"synthworld-{distribution('synthworld').version}"


def wheel_name() -> str:
    return f"{_stem()}-py3-none-any.whl"


def _folders() -> dict[str, Path]:
    """By where they install. In a checkout, `exports` and `resources` lie at the top."""
    library, exports = Path(synthworld.__file__).parent, Path(__file__).parent
    return {
        "synthworld": library,
        "synthworld_assets": library.with_name("synthworld_assets"),
        "synthworld_assets/exports": exports,
        "synthworld_assets/resources": exports.with_name("resources"),
    }


def _files() -> dict[str, bytes]:
    files = {}
    for target, folder in _folders().items():
        for path in folder.rglob("*"):
            name = f"{target}/{path.relative_to(folder).as_posix()}"
            if path.is_file() and "/." not in name and not name.endswith((".pyc", ".pyi", "~")):
                files[name] = path.read_bytes()
    installed, info = distribution("synthworld"), f"{_stem()}.dist-info"
    for name in "METADATA", "entry_points.txt", "licenses/LICENSE":
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    return dict(sorted(files.items())) | {f"{info}/WHEEL": _FORMAT}


def _record(name: str, data: bytes) -> str:
    digest = urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(data)}\n"


@cache
def wheel() -> bytes:
    """Nothing is compressed or dated, so the bytes depend on the files alone."""
    files, record = _files(), f"{_stem()}.dist-info/RECORD"
    lines = [*(_record(name, data) for name, data in files.items()), f"{record},,\n"]
    files[record] = "".join(lines).encode()
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, data in files.items():
            entry = ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a plain file on Unix
            archive.writestr(entry, data)
    return buffer.getvalue()
