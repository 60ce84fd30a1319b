"""One town after the disaster: each household's scene, and everybody else's registrations."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from synthworld.core.draws import Draws
from synthworld.displacement import records
from synthworld.displacement.generate.clerks import Clerks
from synthworld.displacement.generate.people import Census, Home, Person
from synthworld.displacement.generate.scenes import RECIPES, Recipe, Scene
from synthworld.displacement.records import CANNOT_TELL, NO_MATCH, Answer, MissingReport, Outcome
from synthworld.worlds.population.households import households
from synthworld.worlds.population.people import residents
from synthworld.worlds.population.towns import TableRows, Town

REGISTERED = 0.8
SEPARATED = 0.3
MOVES_ON = 0.25
NAMES_RELATIVES = 0.75
"""How likely each is for a person who is in no scene."""

_AGE_OF_PARENTS = 38


def _dealt(homes: Sequence[Home], draws: Draws) -> Iterator[tuple[Recipe, list[Home]]]:
    """Two households for each pair of twins. Young children go to those of the likeliest age."""
    recipes = list(islice(cycle(RECIPES), len(homes) // 2))
    by_age = sorted(homes, key=lambda home: abs(home.adults[0].age - _AGE_OF_PARENTS))
    parents = 2 * sum(each.has_young_children for each in recipes)
    pools = {True: draws.shuffled(by_age[:parents]), False: draws.shuffled(by_age[parents:])}
    for recipe in recipes:
        yield recipe, [pools[recipe.has_young_children].pop() for _ in range(2)]


def _played(recipe: Recipe, scene: Scene, pair: int) -> tuple[MissingReport, Answer]:
    sought, reason, by_relative, is_doubtful = recipe.play(scene)
    scene.cast.add(sought)
    report = scene.clerks.report(sought, scene.stop.shelter, by_relative)
    ids = tuple(scene.clerks.ids[sought])
    outcome: Outcome = "match" if ids else NO_MATCH
    return report, Answer(
        report_id=report.id,
        district=report.district,
        outcome=CANNOT_TELL if is_doubtful else outcome,
        registration_ids=ids,
        pair=pair,
        rule=recipe.rule,
        reason=reason,
    )


def _register_the_rest(home: Home, cast: set[Person], clerks: Clerks) -> None:
    draws, together = clerks.draws, clerks.first_stop()
    for person in (*home.adults, *home.children):
        if person in cast or not draws.chance(REGISTERED):
            continue
        stops = [clerks.first_stop() if draws.chance(SEPARATED) else together]
        while len(stops) < 3 and draws.chance(MOVES_ON):
            stops.append(clerks.after(stops[-1]))
        rule = "move.again" if len(stops) > 1 else "household.members"
        for stop in stops:
            written = {} if draws.chance(NAMES_RELATIVES) else {"relatives": ()}
            clerks.register(person, stop, rule, **written)


def town_rows(town: Town) -> TableRows:
    draws = town.draws("displacement")
    census = Census(draws)
    clerks = Clerks(f"ZZ{town.index + 1}", census, draws)
    homes = [census.settle(each) for each in households(residents(town))]
    cast, searches = set[Person](), []
    for pair, (recipe, twins) in enumerate(_dealt(homes, draws)):
        by_relative = pair // len(RECIPES) % 2 == 0
        for side, home in zip((True, False), twins, strict=True):
            stop = clerks.first_stop()
            scene = Scene(recipe.rule, home, side, by_relative, clerks, stop, cast)
            searches.append(_played(recipe, scene, pair))
    for home in census.homes:
        _register_the_rest(home, cast, clerks)
    clerks.rows.sort(key=lambda row: row[0].id)
    searches.sort(key=lambda row: row[0].id)
    return {
        records.REGISTRATIONS: [registration for registration, _ in clerks.rows],
        records.REPORTS: [report for report, _ in searches],
        records.IDENTITIES: [identity for _, identity in clerks.rows],
        records.ANSWERS: [answer for _, answer in searches],
    }
