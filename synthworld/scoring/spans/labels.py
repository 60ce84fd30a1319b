"""From the labels that tools give to those of a task."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from synthworld.core import inputs
from synthworld.core.config import StrPath
from synthworld.core.errors import SynthWorldError, unknown
from synthworld.core.rules import names_in

Labels = tuple[str, ...]
"""The labels of a task for which one label of a tool is right. It may have none."""
GivenMap = StrPath | Mapping[str, str | Sequence[str] | None]

_TAG = re.compile(r"([BIESLU])-(?=.)")
"""What a token classifier puts before a label, for the token's place in its span."""
_NOTHING = "none"


@cache
def built_in() -> dict[str, dict[str, list[str]]]:
    """For each tool, its labels with those of the redaction family that each stands for."""
    maps: dict[str, dict[str, list[str]]] = {}
    for tool, lists in tomllib.loads(Path(__file__).with_name("maps.toml").read_text()).items():
        for ours, theirs in lists.items():
            for label in theirs.split():
                maps.setdefault(tool, {}).setdefault(label, []).append(ours)
    return maps


def continues_a_span(label: str) -> bool:
    return label.startswith(("I-", "E-", "L-"))


def untagged(label: str) -> str:
    return label[2:] if _TAG.match(label) else label


def _key(label: str) -> str:
    return re.sub(r"[\W_]+", "", untagged(label.strip())).casefold()


@dataclass(frozen=True)
class Vocabulary:
    """A task's labels. `renamed` gives its names for those of the built-in maps, if they differ."""

    labels: Labels
    renamed: Mapping[str, Labels] = field(default_factory=dict)

    def chosen(self, names: str | Sequence[str] | None) -> Labels:
        """Those that a user names, or else all."""
        wanted = [name.lower() for name in names_in(self.labels if names is None else names)]
        for name in wanted or [""]:
            if name not in self.labels:
                raise unknown("label", name, self.labels)
        return tuple(label for label in self.labels if label in wanted)

    def of_built_in(self, labels: Sequence[str]) -> Labels:
        own = (each for label in labels for each in self.renamed.get(label, (label,)))
        return tuple(dict.fromkeys(each for each in own if each in self.labels))


class LabelMap(dict[str, Labels | None]):
    """Gives None for a label that no map has.

    A given map comes first, then the task's own labels, then all the built-in maps.
    """

    def __init__(self, vocabulary: Vocabulary, given: GivenMap | None = None) -> None:
        self._own = vocabulary.labels
        known: dict[str, list[str]] = {_key(name): [name] for name in vocabulary.renamed}
        for labels in built_in().values():
            for label, ours in labels.items():
                known.setdefault(_key(label), []).extend(ours)
        self._known = {key: vocabulary.of_built_in(ours) for key, ours in known.items()}
        for label in vocabulary.labels:  # spaCy's DATE is right for a date of birth too
            self._known[_key(label)] = tuple(
                dict.fromkeys((label, *self._known.get(_key(label), ())))
            )
        self._given = _given(given, vocabulary)
        super().__init__({label: (label,) for label in self._own if _key(label) not in self._given})

    def __missing__(self, label: str) -> Labels | None:
        key = _key(label)
        found = self[label] = self._given.get(key, self._known.get(key))
        return found

    def was_given(self, label: str) -> bool:
        return _key(label) in self._given

    def complaint(self, label: str) -> str:
        """Names a label that cannot be used, with the nearest that a map has."""
        sources = {
            _key(each): f"{each} in the map {tool}"
            for tool, labels in reversed(built_in().items())
            for each in labels
        } | {_key(each): f"our own {each}" for each in self._own}
        [nearest] = get_close_matches(_key(label)[:80], sources, n=1, cutoff=0)
        remedy = "map it with --label-map"
        return (
            f"the label {label[:80]!r} is not mapped; the nearest is {sources[nearest]}; {remedy}"
        )


def _given(given: GivenMap | None, vocabulary: Vocabulary) -> dict[str, Labels]:
    """A built-in map by its name, or a user's own."""
    if isinstance(given, str) and given in built_in():
        labels = built_in()[given].items()
        return {_key(label): vocabulary.of_built_in(ours) for label, ours in labels}
    if given is None or isinstance(given, Mapping):
        entries, place = given or {}, "the label map"
    elif Path(given).is_file():
        entries, place = inputs.read_settings(Path(given)), str(given)
    else:
        remedy = f"give a JSON, TOML or YAML file, or one of {', '.join(built_in())}"
        raise SynthWorldError("is no label map", given, remedy)
    found = {}
    for label, ours in entries.items():
        try:
            is_nothing = ours in (None, "", [], _NOTHING)
            found[_key(str(label))] = () if is_nothing else vocabulary.chosen(ours)
        except SynthWorldError as error:
            raise SynthWorldError(f"{label}: {error.cause}", place, error.remedy) from None
        except ValueError:
            remedy = f'write {label} = "{vocabulary.labels[0]}", a list of labels, or "{_NOTHING}"'
            raise SynthWorldError(f"{label} is not mapped to labels", place, remedy) from None
    return found
