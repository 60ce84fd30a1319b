"""Redaction in Explorer and on report pages: each document, with its personal data marked."""

from collections.abc import Collection, Iterator

from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.core.text import short
from synthworld.explorer.family_view import Note
from synthworld.explorer.figures import Excerpt
from synthworld.explorer.graph import Kind, words
from synthworld.explorer.items import Item, Names, Truth
from synthworld.redaction.tables import DOCUMENTS
from synthworld.redaction.task.definition import GLOSSARY
from synthworld.redaction.truth import annotated
from synthworld.worlds.population.view import SHARED_VALUE, EvidenceView, value_link


class RedactionView(EvidenceView):
    kinds = (Kind("document", "Document", "Documents", 0), SHARED_VALUE)

    def caption(self, public: Tree) -> str:
        return "Lines join the documents of one form and language."

    def items(self, public: Tree) -> Iterator[Item]:
        for document in DOCUMENTS.rows(public):
            form, language = GLOSSARY.heading(document.form), GLOSSARY.label(document.language)
            summary = f"{language}, {len(document.text):,} characters"
            facts = {"summary": summary, "content": document.text}
            links = [value_link("form", f"{form} in {language}")]
            yield Item(("document", document.id), f"{form} {short(document.id)}", facts, links)

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        for document, spans, look_alikes in annotated(package):
            if document.id in ids:
                facts = {
                    "spans": [f"{span.start} {span.end} {span.label}" for span in spans],
                    "people": len({span.person_id for span in spans}),
                    "look_alikes": [f"{each.text} ({words(each.kind)})" for each in look_alikes],
                }
                yield Truth(document.id, "Personal values", len(spans), facts)

    def note(self, failure: Failure, names: Names) -> Note:
        """The figure underlines what the system removed."""
        document, is_loss = names.items[failure.id], failure.field == "text"
        span = failure.expected if is_loss else failure.observed
        text, place = str(document.facts["content"]), range(span["start"], span["end"])
        if is_loss:
            said, wanted = f"removed “{span['text']}”", "ordinary text"
            figure = Excerpt.of(text, range(0), place)
        else:
            said = f"left “{span['text']}”"
            wanted = f"{words(span['label'])} “{text[place.start : place.stop]}”"
            figure = Excerpt.of(text, place, _removed(failure, place))
        return Note(document.label, wanted, said, case=failure.id, figure=figure)


def _removed(failure: Failure, place: range) -> range:
    """The longest stretch of a value that lies beside what is left of it."""
    if failure.kind != "part_left":
        return range(0)
    cuts = [place.start, *(end for left in failure.observed["left"] for end in left), place.stop]
    return max(map(range, cuts[::2], cuts[1::2]), key=len)
