"""UUIDs made from names."""

import hashlib
from collections.abc import Callable

_VARIANT = dict(zip("0123456789abcdef", "89ab" * 4, strict=True))


def uuid5_after(namespace: str, start: str = "") -> Callable[[str], str]:
    """`uuid.uuid5` for names that share a start, several times as fast."""
    head = bytes.fromhex(namespace.replace("-", "")) + start.encode()
    sha1 = hashlib.sha1

    def finish(end: str) -> str:
        h = sha1(head + end.encode(), usedforsecurity=False).hexdigest()
        return f"{h[:8]}-{h[8:12]}-5{h[13:16]}-{_VARIANT[h[16]]}{h[17:20]}-{h[20:32]}"

    return finish


def encoded(*parts: object) -> str:
    """Each part after its length in bytes and a colon."""
    return "".join([f"{len(text.encode())}:{text}" for text in map(str, parts)])
