"""The people of a hard tier, and the circumstances that make one look like another."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from string import digits

from msgspec.structs import replace

from synthworld.core.draws import Draws
from synthworld.worlds.population.households import households
from synthworld.worlds.population.names import slug
from synthworld.worlds.population.records import Email, Persona, Username


@dataclass
class Subject:
    """A person whom the sources describe."""

    person: Persona
    entity_id: str
    noise: list[str] = field(default_factory=list)
    """The kinds that apply to all of their records."""
    borrowed: dict[str, str] = field(default_factory=dict)
    """Somebody else's email address or phone number, which some records give, by kind of noise."""


Trap = Callable[[list[Subject], list[Subject], Draws], list[Subject]]
"""Changes a household's adults and children. Gives those who can now be mistaken for each other."""


def _shared_email(adults: list[Subject], children: list[Subject], draws: Draws) -> list[Subject]:
    owner, *others = draws.shuffled(adults) + children
    for other in others:
        other.borrowed["shared_email"] = owner.person.emails[0].value
    return [owner, *others] if others else []


def _shared_phone(adults: list[Subject], children: list[Subject], draws: Draws) -> list[Subject]:
    owner, *others = draws.shuffled(adults) + children
    if not (others and owner.person.phones):
        return []
    for other in others:
        other.borrowed["shared_phone"] = owner.person.phones[0].value
    return [owner, *others]


def _same_name(adults: list[Subject], children: list[Subject], draws: Draws) -> list[Subject]:
    if not children:
        return []
    parent, child = draws.choice(adults), draws.choice(children)
    child.person = _named_after(child.person, parent.person)
    return _marked("same_name", parent, child)


def _named_after(child: Persona, parent: Persona) -> Persona:
    mailbox = parent.emails[0].value.partition("@")[0].rstrip(digits)
    domain = child.emails[0].value.partition("@")[2]
    email = Email(value=f"{mailbox}{child.date_of_birth:%y}@{domain}", kind="primary")
    username = child.usernames[0].value.replace(slug(child.given_name), slug(parent.given_name))
    return replace(
        child,
        given_name=parent.given_name,
        family_name=parent.family_name,
        emails=(email, *child.emails[1:]),
        usernames=(Username(value=username),),
    )


def _twins(adults: list[Subject], children: list[Subject], draws: Draws) -> list[Subject]:
    if len(children) < 2:
        return []
    elder, twin = children[:2]
    born, education = elder.person.date_of_birth, elder.person.education
    twin.person = replace(twin.person, date_of_birth=born, education=education)
    return _marked("twins", elder, twin)


def _marked(noise: str, *subjects: Subject) -> list[Subject]:
    for subject in subjects:
        subject.noise.append(noise)
    return list(subjects)


TRAPS: dict[str, Trap] = {
    "twins": _twins,
    "same_name": _same_name,
    "shared_email": _shared_email,
    "shared_phone": _shared_phone,
}
"""In the order in which they are tried."""


def set_traps(
    subjects: list[Subject], rates: dict[str, float], draws: Draws
) -> Iterator[tuple[str, list[Subject]]]:
    """Changes the subjects, and gives each trap's name with those who are in it."""
    by_id = {subject.person.id: subject for subject in subjects}
    for household in households(subject.person for subject in subjects):
        adults, children = ([by_id[person.id] for person in each] for each in household)
        for name, trap in TRAPS.items():
            if draws.chance(rates[name]) and (confusable := trap(adults, children, draws)):
                yield name, confusable
    for former in subjects:
        if draws.chance(rates["recycled_phone"]):
            present = draws.choice(subjects)
            if present.person.phones and present.person.addresses != former.person.addresses:
                former.borrowed["recycled_phone"] = present.person.phones[0].value
                yield "recycled_phone", [former, present]
