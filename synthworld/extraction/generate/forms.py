"""The layouts of a page. Each yields text and mentions, in the order in which they are read."""

from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple

from synthworld.core.draws import Draws
from synthworld.extraction.records import Style
from synthworld.worlds.population.exposure_records import SpanClass


class Mention(NamedTuple):
    """A value as it is written, with words for it."""

    text: str
    data_class: SpanClass
    is_decoy: bool
    style: Style
    label: str
    sentence: str


Pieces = Iterator[str | Mention]

_GREETINGS = (
    "Grüße aus dem Archiv",
    "Добрий день",
    "ご確認ください",
    "¡Atención, por favor!",
    "📌 Pinned 🗂️",
    "Re\u0301sume\u0301 of the file",
    "ملاحظة",
    "For the record",
    "Unverified copy",
)
_QUESTIONS = (
    "what do we have as the {}?",
    "can you look up the {} for me",
    "I still need the {}, sorry",
    "next one: {} 🙏",
)
_REPLIES = ("it says {} here", "{}", "one moment… {}", "that would be {} I think", "sure, {}")
_ASIDES = ("brb", "ok, still loading", "hang on ☕", "which tab was that in")
_EVENTS = ("record.read", "field.export", "row.synced", "cache.fill")


def _around(frame: str, mention: Mention) -> Pieces:
    before, after = frame.split("{}")
    yield from (before, mention, after)


def _keyed(draws: Draws) -> Callable[[str], str]:
    """How one program turns labels into keys."""
    joint, case = draws.choice("_-."), draws.choice((str.lower, str.lower, str.upper))
    return lambda label: case(label).replace(" ", joint)


def _prose(name: str, mentions: list[Mention], draws: Draws) -> Pieces:
    yield f"{draws.choice(_GREETINGS)} — a note on {name}.\n"
    for mention in mentions:
        yield from _around(mention.sentence, mention)
        yield draws.choice((" ", " ", "\n"))


def _fields(name: str, mentions: list[Mention], draws: Draws) -> Pieces:
    joint, end = draws.choice((": ", " - ", "\t", " ..... ")), draws.choice(("\n", "\n", "\r\n"))
    yield f"{draws.choice(_GREETINGS)}{end}Name{joint}{name}{end}"
    for mention in mentions:
        yield from (mention.label[0].upper() + mention.label[1:], joint, mention, end)


def _table(name: str, mentions: list[Mention], draws: Draws) -> Pieces:
    start, joint, end = draws.choice((("| ", " | ", " |"), ('"', '","', '"'), ("", "\t", "")))
    yield start + joint.join(["name", *(mention.label for mention in mentions)]) + f"{end}\n"
    if "|" in joint:
        yield "|---" * (len(mentions) + 1) + "|\n"
    yield start + name
    for mention in mentions:
        yield from (joint, mention)
    yield f"{end}\n"


def _chat(name: str, mentions: list[Mention], draws: Draws) -> Pieces:
    asker, teller = draws.sample(("agent", "desk", "clerk", "night shift", "réception"), 2)
    minutes = iter(range(draws.between(480, 1200), 1440))

    def turn(speaker: str) -> str:
        hour, minute = divmod(next(minutes), 60)
        return f"\n[{hour:02}:{minute:02}] {speaker}: "

    yield f"Chat export{turn(asker)}I have the file of {name} open"
    for mention in mentions:
        yield turn(asker) + draws.choice(_QUESTIONS).format(mention.label)
        if draws.chance(0.3):
            yield turn(teller) + draws.choice(_ASIDES)
        yield turn(teller)
        yield from _around(draws.choice(_REPLIES), mention)


def _log(name: str, mentions: list[Mention], draws: Draws) -> Pieces:
    key, host = _keyed(draws), f"203.0.113.{draws.between(1, 254)}"
    stamp = f"2026-{draws.between(1, 6):02}-{draws.between(1, 28):02}T{draws.below(24):02}:00"
    frame = draws.choice(('KEY="{}"', 'field=KEY rows=1 value="{}"', 'value="{}" field=KEY'))
    yield f'{stamp}:00Z INFO session.open client={host} subject="{name}"\n'
    for second, mention in enumerate(mentions, 1):
        yield f"{stamp}:{second:02}Z INFO {draws.choice(_EVENTS)} "
        yield from _around(frame.replace("KEY", key(mention.label)) + "\n", mention)


def _html(name: str, mentions: list[Mention], draws: Draws) -> Pieces:
    tag, frame = draws.choice(
        (
            ("dl", "<dt>LABEL</dt><dd>{}</dd>"),
            ("ul", "<li><span>{}</span> <small>LABEL</small></li>"),
            ("form", '<input value="{}" aria-label="LABEL">'),
        )
    )
    yield f"<h1>{escape(name)}</h1>\n<!-- {draws.choice(_GREETINGS)} -->\n<{tag}>\n"
    for mention in mentions:
        escaped = mention._replace(text=escape(mention.text))
        yield from _around(f"  {frame}\n".replace("LABEL", escape(mention.label)), escaped)
    yield f"</{tag}>\n"


def _json(name: str, mentions: list[Mention], draws: Draws) -> Pieces:
    """No name or value holds a quote or a backslash, so none needs escaping."""
    key = _keyed(draws)
    frame = draws.choice(('{"KEY": "{}"}', '{"value": "{}", "type": "KEY"}', '["KEY", 1, "{}"]'))
    yield f'{{"subject": "{name}", "note": "{draws.choice(_GREETINGS)}", "entries": ['
    for position, mention in enumerate(mentions):
        yield ",\n  " if position else "\n  "
        yield from _around(frame.replace("KEY", key(mention.label)), mention)
    yield "\n]}\n"


FORMS: dict[str, Callable[[str, list[Mention], Draws], Pieces]] = {
    "prose": _prose,
    "fields": _fields,
    "table": _table,
    "chat": _chat,
    "log": _log,
    "html": _html,
    "json": _json,
}
