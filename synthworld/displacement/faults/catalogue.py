"""The catalogue. Each faulty desk replaces a method of the sound one."""

from collections.abc import Hashable, Iterable, Sequence

from synthworld.displacement.records import CANNOT_TELL, NO_MATCH, Description, MissingReport
from synthworld.displacement.sounds import sound, sounds
from synthworld.displacement.truth.desk import Desk, Entry
from synthworld.scoring.faults import Catalogue
from synthworld.worlds.population import standard

FAULTS = Catalogue[type[Desk]]()
fault = FAULTS.fault

People = Sequence[Sequence[Description]]


@fault("relatives.namesake")
class IgnoresRelatives(Desk):
    """Goes by names and ages alone."""

    def relative_keys(self, record: Description) -> Iterable[Hashable]:
        return ()


@fault("relatives.namesake")
class IgnoresConflictingRelatives(Desk):
    """Takes a namesake with other relatives for the same person."""

    def names_fit(self, one: Entry, other: Entry) -> bool:
        has_same_name = one.name is not None and one.name == other.name
        return has_same_name or super().names_fit(one, other)


@fault("match.plain")
class DemandsARelative(Desk):
    """Recognises a person only if both records name the same relative."""

    def names_fit(self, one: Entry, other: Entry) -> bool:
        return bool(one.relatives & other.relatives) and super().names_fit(one, other)


@fault("match.plain")
class NeverSaysNoMatch(Desk):
    """Leaves a report open when nobody fits it."""

    def choose(self, people: People) -> str:
        return super().choose(people) if people else CANNOT_TELL


@fault("name.heard")
class DemandsExactSpelling(Desk):
    """Misses a name that was spelt by ear."""

    def name_key(self, name: str) -> Hashable:
        return frozenset(standard.text(name).split())


@fault("name.order")
class DemandsOneOrder(Desk):
    """Misses a name whose words come in the other order."""

    def name_key(self, name: str) -> Hashable:
        return tuple(map(sound, name.split()))


@fault("age.estimate")
class TrustsEstimatedAges(Desk):
    """Misses a person whose age was guessed more than two years out."""

    def ages_fit(self, one: int, other: int) -> bool:
        return abs(one - other) <= 2


@fault("age.estimate")
class IgnoresAge(Desk):
    """Takes a namesake of another generation, or a child's sibling, for the same person."""

    def ages_fit(self, one: int, other: int) -> bool:
        return True


@fault("age.estimate")
class GivesChildrenAdultLeeway(Desk):
    """Allows six years between children's ages, and so confuses siblings."""

    def ages_fit(self, one: int, other: int) -> bool:
        return abs(one - other) <= 6


@fault("relatives.split")
class SearchesOneShelter(Desk):
    """Looks for a person only at the shelter where the report was made."""

    def fitting(self, entry: Entry) -> list[Entry]:
        found = super().fitting(entry)
        if isinstance(entry.record, MissingReport):
            return [each for each in found if each.record.shelter == entry.record.shelter]
        return found


@fault("household.members")
class MergesHouseholds(Desk):
    """Takes two people with a shared relative and a like age for one, whatever their names."""

    def names_fit(self, one: Entry, other: Entry) -> bool:
        return bool(one.relatives & other.relatives) or super().names_fit(one, other)


@fault("child.relatives")
class SkipsTheNameless(Desk):
    """Never recognises a child who was registered without a name."""

    def names_fit(self, one: Entry, other: Entry) -> bool:
        return None not in (one.name, other.name) and super().names_fit(one, other)


@fault("child.relatives")
class KnowsRelativesByOneWord(Desk):
    """Takes two relatives for one if they share a word of their names, such as the family's."""

    def relative_keys(self, record: Description) -> Iterable[Hashable]:
        return ((each.relation, word) for each in record.relatives for word in sounds(each.name))


@fault("move.again")
class GivesTheFirstShelter(Desk):
    """Sends relatives to where a person first registered."""

    def choose(self, people: People) -> str:
        return super().choose([[min(person, key=lambda each: each.day)] for person in people])


@fault("move.again")
class KnowsNoMoves(Desk):
    """Takes registrations at two shelters for two people."""

    def may_be_one(self, one: Description, other: Description) -> bool:
        return one.shelter == other.shelter and super().may_be_one(one, other)


@fault("doubt.namesakes")
class GuessesWhenInDoubt(Desk):
    """Chooses one of two people who fit equally."""

    def choose(self, people: People) -> str:
        return super().choose(people[:1])


@fault("doubt.namesakes")
class TakesDoubtForNoMatch(Desk):
    """Says that there is no match when two people fit."""

    def choose(self, people: People) -> str:
        return NO_MATCH if len(people) > 1 else super().choose(people)


@fault("doubt.siblings")
class MergesThoseWhoArriveTogether(Desk):
    """Takes two children without names, who were registered together, for one."""

    def may_be_one(self, one: Description, other: Description) -> bool:
        return True
