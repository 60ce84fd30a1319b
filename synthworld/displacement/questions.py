"""What a class or a program is asked in each task."""

from synthworld.core.package import Tree
from synthworld.displacement.records import REGISTRATIONS, REPORTS
from synthworld.displacement.task.matching import Match
from synthworld.engines.driver import Questions, Start
from synthworld.engines.methods import Question
from synthworld.worlds.population.linking import questions_about

_MATCH = Question(
    "match", ("report",), lambda report: {"report_id": report.id}, record=Match, main="match"
)


def _ask(public: Tree, start: Start) -> object:
    return map(start(REGISTRATIONS.rows(public)).match, REPORTS.rows(public))


MATCHING = Questions(
    (_MATCH,), _ask, lambda registrations: {"registrations": registrations}, handed=list
)
DUPLICATES = questions_about(REGISTRATIONS)
