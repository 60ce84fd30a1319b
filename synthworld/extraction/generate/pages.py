"""A page for each exposure. Spans are recorded while the text is put together.

A page's decoys are what another resident's exposure shows, so no value gives itself away.
"""

from collections.abc import Iterable, Iterator

from synthworld.core.draws import Draws
from synthworld.extraction.generate.forms import FORMS, Mention
from synthworld.extraction.generate.spellings import spelt
from synthworld.extraction.generate.values import current, spread_out, values
from synthworld.extraction.generate.wordings import Party, roles, worded
from synthworld.extraction.records import ANSWERS, PAGES, Answer, AnswerKey, Page, Span
from synthworld.worlds.population import names
from synthworld.worlds.population.exposure_records import SCRIPTS, Observation, SpanClass
from synthworld.worlds.population.exposures import exposed_world, observations
from synthworld.worlds.population.records import PERSONAS, Persona
from synthworld.worlds.population.towns import TableRows, Town

NEGATIVE = 0.12
"""The share of pages in which decoys take the place of the true values."""
NOBODYS = 0.2
"""The share of decoys that are worded as the site's own, such as a helpline."""

_FORMS = list(FORMS)

Shown = tuple[Persona, list[SpanClass]]
"""Somebody, and the classes of their data that one page gives."""


def _mention(
    data_class: SpanClass, value: object, owner: Party | None, is_decoy: bool, draws: Draws
) -> Mention:
    text, style = spelt(data_class, value, draws)
    return Mention(text, data_class, is_decoy, style, *worded(data_class, owner, draws))


def _decoys(person: Persona, source: Shown, role: str, draws: Draws) -> Iterator[Mention]:
    """What the two share, such as a home, is the person's own and so can be no decoy."""
    other, classes = source
    given = other.given_name
    if given == person.given_name:
        given = names.another(given, draws)
    party = Party(names.full_name(given, other.family_name), given, role)
    for data_class in classes:
        value = current(other, data_class, draws)
        if value not in values(person, data_class):
            owner = None if draws.chance(NOBODYS) else party
            yield _mention(data_class, value, owner, True, draws)


def _some_decoys(person: Persona, sources: list[Shown], role: str, draws: Draws) -> list[Mention]:
    while not (found := list(_decoys(person, draws.choice(sources), role, draws))):
        pass
    return found


def _assembled(pieces: Iterable[str | Mention]) -> tuple[str, list[Span], list[Span]]:
    """The content, its true spans and its decoys."""
    content, spans, decoys = "", list[Span](), list[Span]()
    for piece in pieces:
        if isinstance(piece, str):
            content += piece
            continue
        start, content = len(content), content + piece.text
        span = Span(
            data_class=piece.data_class,
            start=start,
            end=len(content),
            text=piece.text,
            style=piece.style,
        )
        (decoys if piece.is_decoy else spans).append(span)
    return content, spans, decoys


def _page(
    seen: Observation, shown: Shown, sources: list[Shown], negative: bool, draws: Draws
) -> tuple[Page, Answer]:
    (person, classes), (own_role, second_role, third_role) = shown, roles(draws, 3)
    mentions = _some_decoys(person, sources, second_role, draws)
    if negative:
        mentions += _some_decoys(person, sources, third_role, draws)
    else:
        party = Party(person.name, person.given_name, own_role)
        mentions += [
            _mention(each, current(person, each, draws), party, False, draws) for each in classes
        ]
    form, subject = draws.choice(_FORMS), f"{person.name} ({own_role})"
    content, spans, decoys = _assembled(FORMS[form](subject, draws.shuffled(mentions), draws))
    key = AnswerKey(
        content_persona_id=person.id, spans=tuple(spans), form=form, decoys=tuple(decoys)
    )
    return (
        Page(
            source_type=seen.source_type,
            source_record_id=seen.id,
            title=seen.title,
            content=content,
        ),
        Answer(source_type=seen.source_type, source_record_id=seen.id, answer_key=key),
    )


def town_rows(town: Town) -> TableRows:
    """Each town has at least one negative page."""
    draws, world = town.draws("extraction"), exposed_world(town)
    residents = spread_out(list(world[PERSONAS]), draws)
    people = {person.id: person for person in residents}
    pages: list[tuple[Observation, Shown]] = []
    for script in world[SCRIPTS]:
        actual = {search.id: search.actual_persona_id for search in script.searches}
        for seen in observations(script):
            classes = [each for each in seen.exposed_data if each != "password"]
            pages.append((seen, (people[actual.get(seen.id, seen.persona_id)], classes)))
    # Two people's emails make sure of a decoy where only one resident is exposed.
    sources = [shown for _, shown in pages] + [(each, ["email"]) for each in residents[:2]]
    negative = set(draws.sample(range(len(pages)), int(len(pages) * NEGATIVE) + 1))
    made = [_page(*page, sources, at in negative, draws) for at, page in enumerate(pages)]
    return {PAGES: [page for page, _ in made], ANSWERS: [answer for _, answer in made]}
