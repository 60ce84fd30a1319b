"""The base64url of JOSE (RFC 7515, section 2), which has no padding."""

from binascii import a2b_base64, b2a_base64

_TO_URL, _FROM_URL = bytes.maketrans(b"+/", b"-_"), bytes.maketrans(b"-_", b"+/")


def base64url(data: bytes) -> str:
    return b2a_base64(data).translate(_TO_URL, b"=\n").decode()


def from_base64url(text: str) -> bytes:
    """Lenient: it takes padding and both alphabets, and skips other characters."""
    return a2b_base64(text.encode().translate(_FROM_URL) + b"==")
