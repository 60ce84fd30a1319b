"""Whether negative pages or decoys stand out, and how much can be memorised from other seeds."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice

from synthworld.core.gc_pause import uncollected
from synthworld.core.package import Package
from synthworld.core.report import Audit, Learner
from synthworld.extraction.generate.pages import town_rows
from synthworld.extraction.records import ANSWERS, PAGES, Answer, Page
from synthworld.scoring import shortcuts
from synthworld.scoring.spans.learners import ContextTagger, Example, Value, by_value_alone
from synthworld.worlds.population.peer import seed_of
from synthworld.worlds.population.towns import rows_in_memory

MAX_PAGES = 10_000
"""Of a larger package, the learners are tried on the first so many."""
_PAGES_A_PERSON = 5
_MARKS: dict[str, Callable[[Page], Hashable]] = {
    "purpose": lambda page: page.purpose,
    "source type": lambda page: page.source_type,
    "the start of an id": lambda page: page.source_record_id[0],
    "length": lambda page: len(page.content) // 200,
}
"""What might give a negative page away without its being read."""
_NOTE = (
    "The learners are trained on another seed. The words around a value are real evidence, so the"
    " one that uses them has no limit, and nor have `run regex` and `run fitted-regex`."
)

Labelled = Sequence[tuple[Page, Answer]]


def _negative_pages(package: Package) -> dict[str, shortcuts.Guesses]:
    empty = {answer.key for answer in ANSWERS.rows(package) if not answer.answer_key.spans}
    marked: dict[bool, list[dict[str, Hashable]]] = {True: [], False: []}
    for page in PAGES.rows(package):
        marked[page.key in empty].append({name: mark(page) for name, mark in _MARKS.items()})
    pages, negative = shortcuts.balanced(marked[True], marked[False])
    features = {
        f"telling negative pages by {name}": [page[name] for page in pages] for name in _MARKS
    }
    return shortcuts.learnt(features, negative)


def _examples(pages: Labelled) -> Iterable[Example]:
    return ((page.content, [span.found for span in a.answer_key.spans]) for page, a in pages)


def _values(pages: Labelled) -> tuple[list[Value], list[Value]]:
    """The true values, and the decoys."""
    keys = [answer.answer_key for _, answer in pages]
    true: list[Value] = [(span.data_class, span.text) for key in keys for span in key.spans]
    return true, [(span.data_class, span.text) for key in keys for span in key.decoys]


def _of_seed(seed: int, pages: int) -> Labelled:
    lists = rows_in_memory(town_rows, seed, max(10, pages // _PAGES_A_PERSON))
    return list(zip(lists[PAGES], lists[ANSWERS], strict=True))


@uncollected()
def audit(package: Package) -> Audit:
    answers = {answer.key: answer for answer in ANSWERS.rows(package)}
    own = [(page, answers[page.key]) for page in islice(PAGES.rows(package), MAX_PAGES)]
    seed = seed_of(package.public)
    learnt, held_out = _of_seed(seed + 1, 2 * len(own)), _of_seed(seed + 2, len(own) // 2)
    tagger = ContextTagger(_examples(learnt))
    context = Learner(
        name="context",
        measure="exact F1",
        score=tagger.f1(_examples(own)),
        held_out=tagger.f1(_examples(held_out)),
    )
    by_value = by_value_alone(_values(learnt), _values(own))
    tried = _negative_pages(package) | {"telling decoys by the value alone": by_value}
    found = shortcuts.audit("extraction", tried, _NOTE)
    return found.model_copy(update={"learners": (context,)})
