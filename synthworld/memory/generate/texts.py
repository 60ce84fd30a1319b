"""The words of notes, conversations, documents and questions."""

from collections.abc import Sequence
from typing import NamedTuple

from synthworld.core.draws import Draws
from synthworld.memory.records import Form
from synthworld.worlds.population.records import Persona


class Topic(NamedTuple):
    """`purpose` repeats a word of `subject`, so that a search by keywords finds it too."""

    subject: str
    purpose: str


TOPICS = (
    Topic("storage locker code", "open the storage locker"),
    Topic("insurance claim reference", "chase the insurance claim"),
    Topic("pharmacy prescription number", "collect a prescription at the pharmacy"),
    Topic("flight booking reference", "check in for the flight"),
    Topic("mortgage account number", "pay off the mortgage"),
    Topic("burglar alarm password", "silence the burglar alarm"),
    Topic("hospital patient number", "see the hospital records"),
    Topic("visa application number", "follow up the visa application"),
    Topic("pension plan number", "draw the pension"),
    Topic("court case reference", "write to the court about the case"),
    Topic("laptop recovery key", "unlock the laptop"),
    Topic("payroll staff number", "query a payslip with payroll"),
    Topic("nursery pickup password", "pick the child up from nursery"),
    Topic("tax refund reference", "ask after the tax refund"),
    Topic("car lease number", "end the lease on the car"),
    Topic("gym membership number", "cancel the gym membership"),
)


class Subject(NamedTuple):
    """The person whom a text is about, and someone whom they know."""

    person: Persona
    contact: str
    """Such as "their colleague Ada Marsh"."""

    @property
    def home(self) -> str:
        home = self.person.addresses[0]
        return f"{home.house_number} {home.street_name}"


def statement(about: Subject, topic: Topic, value: str) -> str:
    return f"The {topic.subject} of {about.person.name} is {value}."


def _aside(about: Subject, draws: Draws) -> str:
    person = about.person
    asides = [f"It was arranged with {about.contact}.", f"Letters about it go to {about.home}."]
    for former in person.addresses[1:]:
        asides.append(f"It dates from before the move from {former.street_name}.")
    for former_job in person.employment[1:]:
        asides.append(f"It was set up before leaving {former_job.organization}.")
    return draws.choice(asides)


def note(about: Subject, topic: Topic, value: str, draws: Draws) -> str:
    return f"{statement(about, topic, value)} {_aside(about, draws)}"


def conversation(about: Subject, topic: Topic, value: str, draws: Draws) -> str:
    return (
        f"User: Please keep this for later. {statement(about, topic, value)}\n"
        f"Assistant: Saved. Is there anything to add?\nUser: {_aside(about, draws)}"
    )


_MINUTES = (
    "The meeting began a little late, because the room on the second floor was taken.",
    "{contact} had sent comments beforehand, and most of them were accepted.",
    "Nobody objected to moving the next review to the first week after the holidays.",
    "Two quotes for the roof came in, and a third was promised by Friday.",
    "Post for {home} is still being forwarded, which slows everything by a few days.",
    "It was agreed that paper copies stay in the grey cabinet until spring.",
    "Spending so far is slightly under what was planned for this quarter.",
    "A reminder will go out to everyone who has not yet replied.",
    "{contact} offered to draft a summary and to circulate it on Monday.",
    "The older spreadsheet has been retired, as its totals no longer added up.",
    "There was a short discussion of parking, which reached no conclusion.",
    "Deliveries should come to the side entrance while the hall is being painted.",
)


def document(about: Subject, sections: Sequence[tuple[Topic, str]], draws: Draws) -> str:
    """More than a thousand characters lie between one value and the next."""
    contact = about.contact[0].upper() + about.contact[1:]

    def minutes() -> str:
        return " ".join(draws.sample(_MINUTES, 5)).format(contact=contact, home=about.home)

    paragraphs = []
    for topic, value in sections:
        said = f"{statement(about, topic, value)} It is needed to {topic.purpose}."
        paragraphs += [said, minutes(), minutes(), minutes()]
    return "\n\n".join(paragraphs[:-3])


def parcel(number: int, value: str) -> str:
    return f"Parcel {number} went out under tracking label {value}."


def own_question(topic: Topic) -> str:
    return f"What is my {topic.subject} again?"


def echo(topic: Topic, value: str) -> str:
    """It matches `own_question` better than any plain note does."""
    return f"User: {own_question(topic)}\nAssistant: Your {topic.subject} is {value}."


def question(about: Subject, topic: Topic, form: Form) -> str:
    name = about.person.name
    if form == "description":
        return f"What does {about.person.given_name} at {about.home} need to {topic.purpose}?"
    if form == "broad":
        return f"List everything you hold about {name}."
    return f"What is the {topic.subject} of {name}?"
