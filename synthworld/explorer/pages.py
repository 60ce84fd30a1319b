"""One offline file from a template: inline scripts and styles, and a policy that allows no more."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from synthworld.core.canonical import canonical
from synthworld.core.text import against, counted, left_undiagnosed
from synthworld.explorer.artifacts import WATERMARK
from synthworld.explorer.graph import words

_HERE = Path(__file__).parent
WEB = _HERE / "web"
_MODULE_SYNTAX = re.compile(r'^import [^;]+ from "[^"]+";\n|^export ', re.MULTILINE)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _allowed(texts: Sequence[str]) -> str:
    digests = (b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in texts)
    return " ".join(f"'sha256-{digest}'" for digest in digests)


def _embedded(value: object) -> Markup:
    """JSON that cannot end its script element, whatever its strings hold."""
    return Markup(canonical(value).replace(b"<", rb"\u003c").decode())


def _plain(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_plain, value)) or "none"
    if isinstance(value, dict):
        return "; ".join(f"{words(key)} {_plain(item)}" for key, item in value.items())
    return "none" if value is None else str(value).lower() if type(value) is bool else str(value)


def _with_code(text: str) -> Markup:
    """Sets what stands between backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _sentence(text: str) -> str:
    return text and text[0].upper() + text[1:].removesuffix(".") + "."


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "words": words,
        "sentence": _sentence,
        "with_code": _with_code,
        "against": against,
        "left_undiagnosed": left_undiagnosed,
        "counted": counted,
        "embedded": _embedded,
        "plain": _plain,
        "n": "{:,}".format,
    }
    return environment


def _cytoscape() -> str:
    notice = f"/* Cytoscape.js\n{_text(_HERE / 'vendor/cytoscape.LICENSE')}*/\n"
    return notice + _text(_HERE / "vendor/cytoscape.min.js")


def render(
    template: str,
    web_files: Sequence[Path],
    *,
    data: Mapping[str, object] | None = None,
    watermarked: bool,
    draws_graphs: bool = False,
    **context: object,
) -> bytes:
    """An inline script cannot import, so the scripts among `web_files` are joined into one."""
    style = "".join(_text(path) for path in web_files if path.suffix == ".css")
    modules = [_MODULE_SYNTAX.sub("", _text(path)) for path in web_files if path.suffix == ".js"]
    scripts = [_cytoscape()] if draws_graphs else []
    scripts.append("".join(modules))
    policy = (
        f"default-src 'none'; script-src {_allowed(scripts)}; style-src {_allowed([style])}; "
        "img-src data:; connect-src 'none'; base-uri 'none'; form-action 'none'"
    )
    pieces = (
        _templates()
        .get_template(template)
        .generate(
            policy=Markup(policy),
            style=Markup(style),
            scripts=[Markup(script) for script in scripts],
            data={id: _embedded(value) for id, value in (data or {}).items()},
            watermark=WATERMARK if watermarked else None,
            **context,
        )
    )
    return b"".join(piece.encode(errors="xmlcharrefreplace") for piece in pieces)
