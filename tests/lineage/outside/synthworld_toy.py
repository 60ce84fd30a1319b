"""A family from outside the package: say whether each number is even."""

from types import SimpleNamespace

from pydantic import PositiveInt

from synthworld.core.errors import SynthWorldError
from synthworld.core.family import Adapter, Config, Family, Table, Task
from synthworld.core.glossary import Glossary
from synthworld.core.records import Record
from synthworld.core.system import About
from synthworld.engines.driver import Questions
from synthworld.engines.methods import Question
from synthworld.explorer.items import Item, ItemView, Truth
from synthworld.scoring.faults import Catalogue
from synthworld.scoring.measures import Measure, Tally, mark
from synthworld.scoring.predictions import Form, PredictionRow
from synthworld.scoring.reports import report
from synthworld.scoring.submissions import Reader
from synthworld.scoring.wrong_cases import WrongCase

# The benchmark


class ParityConfig(Config):
    size: PositiveInt = 20


class Number(Record, frozen=True, kw_only=True):
    id: str
    value: int


class Answer(Record, frozen=True, kw_only=True):
    id: str
    is_even: bool


NUMBERS = Table("numbers", "public", Number, description="The questions.")
ANSWERS = Table("answers", "evaluator", Answer, description="Which are even.")


def is_even(number):
    return number.value % 2 == 0


def solve(numbers):
    return [Answer(id=number.id, is_even=is_even(number)) for number in numbers]


def generate(config, streams, writer):
    draws = streams.draws("numbers")
    numbers = [Number(id=f"n-{index}", value=draws.below(1000)) for index in range(config.size)]
    NUMBERS.write(writer, numbers)
    ANSWERS.write(writer, solve(numbers))


def check(package):
    if list(ANSWERS.rows(package)) != solve(NUMBERS.rows(package)):
        raise SynthWorldError("holds a wrong answer", package.evaluator.path)
    return ["parity"]


# Submissions and scores


class Guess(PredictionRow):
    form = Form(noun="number", id_field="id")

    id: str
    is_even: bool | None = None


def gather(public, submission):
    ids = {number.id for number in NUMBERS.rows(public)}
    return {id: row.is_even for id, row in submission.answers(ids)}


READER = Reader(Guess, gather)
ACCURACY = Measure("parity", "accuracy", "numbers", ("is_even",))


def attempts(package, predictions):
    given = READER.accepted(package.public, predictions)
    return [(row.id, given[row.id], row.is_even) for row in ANSWERS.rows(package)]


def score(package, predictions):
    tally, wrong = Tally(["is_even"]), []
    for id, given, true in attempts(package, predictions):
        kind = "even" if true else "odd"
        tally.add(kind, [mark(true, given)])
        if given != true:
            wrong.append(WrongCase(id, kind, "is_even", true, given, f"the number is {kind}"))
    return report(package, [tally.metric(ACCURACY)], wrong)


# Systems: a user's class or program, a baseline, and an adapter for real software

JUDGE = Question("judge", ("number",), lambda n: {"id": n.id}, record=Guess, main="is_even")
QUESTIONS = Questions((JUDGE,), lambda public, start: map(start().judge, NUMBERS.rows(public)))


@QUESTIONS.adapter
def sqlite(options):
    import sqlite3

    database = sqlite3.connect(":memory:")

    def judge(number):
        return database.execute("SELECT ? % 2 = 0", [number.value]).fetchone()[0]

    yield SimpleNamespace(judge=judge, about=About(sqlite3.sqlite_version))
    database.close()


# Faults, for `audit` and the diagnosis

FAULTS = Catalogue()


@FAULTS.fault(rule="last-digit")
def reads_first_digit(number):
    """Looks at the first digit in place of the last."""
    return str(number.value)[0] in "02468"


def faulty_answers(package):
    numbers = {number.id: number for number in NUMBERS.rows(package)}
    return lambda fault, ids: {id: fault.system(numbers[id]) for id in ids}


def audit(package):
    truth = {row.id: row.is_even for row in ANSWERS.rows(package)}
    return FAULTS.audit("parity", truth, faulty_answers(package))


def diagnose(package, predictions):
    return FAULTS.diagnose(attempts(package, predictions), faulty_answers(package))


# Explorer


class ParityView(ItemView):
    def items(self, public):
        for number in NUMBERS.rows(public):
            yield Item(("number", number.id), f"Number {number.value}")

    def truth(self, package, ids):
        for row in ANSWERS.rows(package):
            yield Truth(row.id, "Is even", row.is_even)


TASK = Task(
    name="parity",
    description="Say whether each number is even.",
    glossary=Glossary(
        meanings={"accuracy": "The share of numbers that the system judged rightly."},
        mistakes={"even": "Did not call an even number even", "odd": "Did not call an odd one odd"},
    ),
    suffix=".jsonl",
    prediction=Guess,
    validate=READER.validate,
    score=score,
    headline=("accuracy",),
    questions=QUESTIONS,
    baselines={"arithmetic": QUESTIONS.answered_by(is_even)},
    reference="arithmetic",
    adapters={"sqlite": Adapter(sqlite)},
    diagnose=diagnose,
)
FAMILY = Family(
    name="parity",
    description="Numbers, of which about half are even.",
    version="1.0.0",
    configure=ParityConfig.from_request,
    generate=generate,
    check=check,
    tables=lambda: (NUMBERS, ANSWERS),
    secrets=lambda package: ["is_even"],
    tasks=(TASK,),
    goldens={"parity-small": {"size": 20}},
    audit=audit,
    view=ParityView,
    projections={
        "text": lambda tree: {"n.txt": " ".join(n.id for n in NUMBERS.rows(tree)).encode()}
    },
)
