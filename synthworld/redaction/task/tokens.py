"""A text as words and signs, and the masks that redactors put among them."""

import re
import unicodedata
from functools import cache, lru_cache

from synthworld.redaction.labels import LABELS
from synthworld.scoring.spans.labels import built_in
from synthworld.scoring.spans.matching import WORD

MASK = "█"

_TOKEN = re.compile(rf"{WORD.pattern}|[*#•●■█]+|\S|\n")
_MASK = re.compile(r"[*#•●■█]+|x+|000+")
_PLACEHOLDER = re.compile(
    r"""(?P<opening>[\[<{][A-Za-z]{2,30})(?:[ _-][A-Za-z]+){0,7}(?:[ _\#-]{0,2}\d{1,3})?[\]>}]
    | (?<![A-Za-z])[A-Za-z]{2,20}(?:_[A-Za-z]{1,20}){0,7}_\d{1,3}\b
    | (?<![A-Z])[A-Z]{4,20}(?:_[A-Z]{1,20}){0,7}
    | \b(?P<noun>[A-Z][A-Za-z]{2,20}[ -]?)(?:\d\d?|(?<=[ -])[A-Z])\b""",
    re.VERBOSE,
)
"""Such as [EMAIL], person_1, REDACTED and Person A."""
_OWN_WORDS = (
    "redacted removed masked hidden deleted withheld anonymized anonymised pii private user"
)


@lru_cache(1 << 16)
def folded(word: str) -> str:
    """Without capitals and accents, whose loss hides nothing."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each)) or word


class Tokens:
    def __init__(self, text: str) -> None:
        found = list(_TOKEN.finditer(text))
        self.written = [each[0] for each in found]
        self.starts = [each.start() for each in found]
        self.keys = list(map(folded, self.written))

    def __len__(self) -> int:
        return len(self.keys)

    def is_word(self, index: int) -> bool:
        return self.written[index][0].isalnum()

    def span(self, index: int) -> tuple[int, int]:
        return self.starts[index], self.starts[index] + len(self.written[index])


def is_mask(key: str) -> bool:
    return bool(_MASK.fullmatch(key))


@cache
def placeholder_words() -> frozenset[str]:
    """Those of which the labels of real tools are made."""
    labels = [*LABELS, *(label for tool in built_in().values() for label in tool), _OWN_WORDS]
    words = re.findall("[a-z]{2,}", " ".join(labels).lower())
    return frozenset(words)


def with_plain_masks(output: str, original: Tokens, text: str) -> str:
    """The output with one sign for each placeholder, so that its words are taken for no value.

    Nothing is a placeholder that the original `text` has too, or that holds a word of it which no
    label has.
    """
    lower, own, labels = text.casefold(), set(original.keys), placeholder_words()

    def masked(found: re.Match[str]) -> str:
        if (found["opening"] or "\0") in text or found[0].casefold() in lower:
            return found[0]
        if noun := found["noun"]:
            return noun + MASK if noun.rstrip(" -").lower() in labels else found[0]
        is_marked = found["opening"] or "_" in found[0]
        for word in re.findall("[A-Za-z]{2,}", found[0]):
            is_new = is_marked and word.isupper() and word.lower() not in own
            if not (is_new or word.lower() in labels):
                return found[0]
        return MASK

    return _PLACEHOLDER.sub(masked, output)
