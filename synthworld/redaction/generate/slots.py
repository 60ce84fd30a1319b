"""What the slots and heads in the documents' wordings mean. docs/redaction-data.md lists them."""

import re
from collections.abc import Callable
from datetime import date

from synthworld.redaction.generate.cast import FACTS, NEWCOMER, ROLES, SUBJECTS, Person
from synthworld.redaction.generate.functions import function
from synthworld.redaction.generate.locales import JOININGS, rules_of
from synthworld.redaction.generate.scene import Scene
from synthworld.redaction.labels import IN_WORDS, LABELS, LOOK_ALIKE_KINDS, Label, LookAlikeKind
from synthworld.redaction.records import Language, Split
from synthworld.worlds.grammar.draft import Node, Template
from synthworld.worlds.grammar.templates import Grammar

_DATE = re.compile(r"(day|dated|date|iso|month|year)([+-]\d+)")
_BIRTHS = {"born": "dated", "dob": "date", "isodob": "iso", "birthyear": "year"}
_LETTERS = {*ROLES, NEWCOMER, *SUBJECTS}
_KIND_OF_RULE = {
    **dict.fromkeys(("order", "ticket", "invoice"), "order_number"),
    "tracking": "tracking_number",
    "part": "part_number",
    "uuid": "hash",
}


class DocumentGrammar(Grammar):
    def __init__(self, language: Language, region: str, split: Split) -> None:
        super().__init__(rules_of(language, region, split))
        self.language = language
        self._months, self._ordinals = self.entries("months"), self.entries("ordinals")
        (self._money,) = self.entries("money_layout")
        self._about_nobody: dict[str, Node] = {
            "clock": lambda scene: scene.pieces.append(scene.tick(100)[:5]),
            "time": lambda scene: scene.pieces.append(scene.any_time()),
            "stamp": lambda scene: scene.write_marked(
                f"{scene.day(0)}T{scene.tick(40)}Z", "timestamp"
            ),
            "price": self._price,
            "total": lambda scene: self._write_money(scene, scene.total),
        }

    def slot(self, name: str) -> Node:
        if name in self._about_nobody:
            return self._about_nobody[name]
        if ">" in name:
            letters, _, rule = name.partition(">")
            return _about([_role(each) for each in letters], (self.call(f">{rule}"),))
        if len(name) == 1:
            return self._fact(_role(name), "name")
        owner, _, what = name.rpartition(".")
        if owner in ("like", "new"):
            return self._look_alike(what, fresh=owner == "new")
        if what.lower() in FACTS:
            return self._fact(_role(owner), what)
        return self._from_calendar(_role(owner or "a"), what)

    def headed(self, head: str, branches: list[Template]) -> Node:
        if head[-1] == "?":
            letter, (male, female) = _role(head[0]), branches
            return lambda scene: scene.write(female if scene.cast[letter].is_female else male)
        (inner,) = branches
        if head[0] == "!":
            return function(head[1:-1], inner)
        owner, what = head[:-1].split(".")
        if owner == "like":
            kind = _kind(what)
            return lambda scene: scene.write_marked(scene.spell(inner), kind)
        if what not in LABELS:
            raise ValueError(f"unknown label {what}")
        return self._mention(_role(owner), what, lambda scene, person: scene.spell(inner))

    def _mention(
        self,
        letter: str,
        label: Label,
        value: Callable[[Scene, Person], str],
        variant: str | None = None,
    ) -> Node:
        joining = JOININGS.get(self.language) if label in IN_WORDS else None

        def write(scene: Scene) -> None:
            person, pieces = scene.cast[letter], scene.pieces
            text = value(scene, person)
            if joining and pieces and joining.start.match(text):
                pieces[-1] = joining.changed(pieces[-1])
            scene.marks.append((len(pieces), (label, person.id, variant)))
            pieces.append(text)

        return write

    def _fact(self, letter: str, written: str) -> Node:
        """`{a.Job}` is `{a.job}` with a capital."""
        name = written.lower()
        (label, scope, variant), template = FACTS[name], (self.call(f">{name}"),)

        def value(scene: Scene, person: Person) -> str:
            known = person.facts[scope]
            if name not in known:
                known[name] = scene.spell_for(person, template)
            text = known[name]
            return text if name == written else text[0].upper() + text[1:]

        return self._mention(letter, label, value, variant)

    def _from_calendar(self, letter: str, what: str) -> Node:
        if what == "age":
            return self._mention(letter, "age", _age)
        if what == "sent":
            return self._date(letter, "date", "sent", lambda scene, person: scene.day(scene.sent))
        if what in _BIRTHS:
            layout = _BIRTHS[what]
            return self._date(letter, "date_of_birth", layout, lambda scene, person: person.born)
        if not (found := _DATE.fullmatch(what)):
            raise ValueError(f"unknown slot {what}")
        offset = int(found[2])
        return self._date(letter, "date", found[1], lambda scene, person: scene.day(offset))

    def _date(
        self, letter: str, label: Label, layout: str, when: Callable[[Scene, Person], date]
    ) -> Node:
        template = (self.call(f">{layout}_layout"),)

        def value(scene: Scene, person: Person) -> str:
            day = when(scene, person)
            month, ordinal = self._months[day.month - 1], self._ordinals[day.day - 1]
            fields = {"d": day.day, "m": day.month, "y": day.year, "month": month, "th": ordinal}
            return scene.settled(layout, template) % fields

        return self._mention(letter, label, value)

    def _price(self, scene: Scene) -> None:
        cents = 10 * scene.draws.between(50, 1600)
        scene.total += cents
        self._write_money(scene, cents)

    def _write_money(self, scene: Scene, cents: int) -> None:
        scene.write_marked(self._money % divmod(cents, 100), "amount")

    def _look_alike(self, rule: str, fresh: bool) -> Node:
        kind, template = _kind(_KIND_OF_RULE.get(rule, rule)), (self.call(f">{rule}"),)
        if fresh:
            return lambda scene: scene.write_marked(scene.spell(template), kind)
        return lambda scene: scene.write_marked(scene.settled(rule, template), kind)


def _role(letter: str) -> str:
    if letter not in _LETTERS:
        raise ValueError(f"unknown role {letter}")
    return letter


def _kind(name: str) -> LookAlikeKind:
    if name not in LOOK_ALIKE_KINDS:
        raise ValueError(f"unknown look-alike {name}")
    return name


def _age(scene: Scene, person: Person) -> str:
    today, born = scene.day(0), person.born
    is_before_birthday = (today.month, today.day) < (born.month, born.day)
    return str(today.year - born.year - (1 if is_before_birthday else 0))


def _about(letters: list[str], template: Template) -> Node:
    def write(scene: Scene) -> None:
        people = scene.cast
        outer = {subject: people[subject] for subject in SUBJECTS if subject in people}
        people.update(zip(SUBJECTS, [people[letter] for letter in letters], strict=False))
        scene.write(template)
        people.update(outer)

    return write
