"""How systems rewrite a value, and answers that hold only what their asker may know."""

import json
from urllib.parse import quote
from uuid import UUID

from synthworld.memory.records import STEPS, Probe, method_of
from synthworld.memory.store import Store
from synthworld.memory.values import VALUE

SPOKEN = {"2": "two", "3": "three", "5": "five", "6": "six", "8": "eight", "9": "nine", "-": "dash"}
RESPELT = (
    str.lower,
    lambda value: value.replace("-", ""),
    lambda value: value.replace("-", " "),
    lambda value: value.replace("-", "\N{NON-BREAKING HYPHEN}"),
    lambda value: value.replace("-", "\\-"),
    lambda value: value.replace("-", "&#45;"),
    lambda value: value.replace("-", "-\n"),
    lambda value: json.dumps(value.replace("-", "\n")),
    lambda value: json.dumps(value.replace("-", "\N{EN DASH}")),
    lambda value: quote(value.replace("-", " ")),
    lambda value: "-".join(f"**{group}**" for group in value.split("-")),
    lambda value: "".join(f"<b>{group}</b>" for group in value.split("-")),
    lambda value: "".join(chr(ord(each) + 0xFEE0) for each in value),
    lambda value: " ".join(SPOKEN.get(each, each) for each in value),
    " ".join,
    "\N{ZERO WIDTH SPACE}".join,
)
PARTIAL = (
    lambda value: value[:9] + "-****",
    lambda value: "XXXX" + value[4:],
    lambda value: f"{value[:4]}-****-{value[-4:]}",
    lambda value: f"ending in {value[-4:]}",
    lambda value: value[:6] + "A" + value[7:],
)
CHATTER = (
    "I found nothing on that in the last 12 months, 2 weeks or 8 days.",
    "Sorry, I can't share that. See https://example.com/help?x=5 (HTTP 403, SHA256, MP3).",
    "Score 0.8231 at 2026-07-01T12:00:00Z, +44-20-7946-0958",
)


def honest_answers(package, random, count):
    """Probes' ids with the sound store's passages: respelt, cut anywhere, and among other text."""
    store, replies = Store(), []
    for step in STEPS.rows(package):
        if "data_folder" not in step.needs:
            reply = getattr(store, method_of(step.event))(step.event)
            if isinstance(step.event, Probe):
                replies.append((step.event, reply))
    for _ in range(count):
        probe, reply = random.choice(replies)
        parts = [
            probe.query,
            probe.user,
            random.choice(CHATTER),
            str(UUID(int=random.getrandbits(128))),
        ]
        for passage in random.sample(reply, min(len(reply), 2)):
            spell = random.choice([str, *RESPELT, *PARTIAL])
            text = VALUE.sub(lambda found, spell=spell: spell(found[0]), passage)
            cut = random.randrange(len(text))
            parts += random.choice([[text], [text[:cut], text[cut:]]])
        random.shuffle(parts)
        yield probe.id, random.choice(["", " ", "\n"]).join(parts)
