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
_ATTEMPTS = 20

Exposure = tuple[Observation, Persona]


def _classes(seen: Observation) -> list[SpanClass]:
    return [each for each in seen.exposed_data if each != "password"]


def _mention(
    data_class: SpanClass, value: object, owner: Party | None, is_true: bool, draws: Draws
) -> Mention:
    text, style = spelt(data_class, value, draws)
    return Mention(text, data_class if is_true else None, style, *worded(data_class, owner, draws))


def _decoys(person: Persona, source: Exposure, role: str, draws: Draws) -> Iterator[Mention]:
    """What the two share, such as a home, is the person's own and so can be no decoy."""
    seen, other = source
    given = other.given_name
    if given == person.given_name:
        given = names.another(given, draws)
    party = Party(names.full_name(given, other.family_name), given, role)
    for data_class in _classes(seen):
        value = current(other, data_class, draws)
        if value not in values(person, data_class):
            owner = None if draws.chance(NOBODYS) else party
            yield _mention(data_class, value, owner, False, draws)


def _some_decoys(person: Persona, every: list[Exposure], role: str, draws: Draws) -> list[Mention]:
    """In a tiny world there may be none."""
    for _ in range(_ATTEMPTS):
        if found := list(_decoys(person, draws.choice(every), role, draws)):
            break
    return found


def _assembled(pieces: Iterable[str | Mention]) -> tuple[str, tuple[Span, ...]]:
    content, spans = "", []
    for piece in pieces:
        if isinstance(piece, str):
            content += piece
            continue
        start, content = len(content), content + piece.text
        if kind := piece.data_class:
            end = len(content)
            spans.append(
                Span(data_class=kind, start=start, end=end, text=piece.text, style=piece.style)
            )
    return content, tuple(spans)


def _page(
    exposure: Exposure, every: list[Exposure], negative: bool, draws: Draws
) -> tuple[Page, Answer]:
    (seen, person), (own_role, second_role, third_role) = exposure, roles(draws, 3)
    mentions = _some_decoys(person, every, second_role, draws)
    if negative:
        mentions += _some_decoys(person, every, third_role, draws)
    else:
        party = Party(person.name, person.given_name, own_role)
        mentions += [
            _mention(each, current(person, each, draws), party, True, draws)
            for each in _classes(seen)
        ]
    form, subject = draws.choice(_FORMS), f"{person.name} ({own_role})"
    content, spans = _assembled(FORMS[form](subject, draws.shuffled(mentions), draws))
    key = AnswerKey(content_persona_id=person.id, spans=spans, form=form)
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
    people = {person.id: person for person in spread_out(list(world[PERSONAS]), draws)}
    every = []
    for script in world[SCRIPTS]:
        actual = {search.id: search.actual_persona_id for search in script.searches}
        every += [
            (seen, people[actual.get(seen.id, seen.persona_id)]) for seen in observations(script)
        ]
    negative = set(draws.sample(range(len(every)), int(len(every) * NEGATIVE) + 1))
    made = [_page(exposure, every, at in negative, draws) for at, exposure in enumerate(every)]
    return {PAGES: [page for page, _ in made], ANSWERS: [answer for _, answer in made]}
