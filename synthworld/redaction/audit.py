"""Which faults a package catches, and how much of it can be memorised from the train split."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from synthworld import api
from synthworld.core.package import Package
from synthworld.core.report import Audit, Learner
from synthworld.redaction.faults.catalogue import FAULTS
from synthworld.redaction.faults.diagnosis import Trial, truth_of
from synthworld.redaction.labels import LABELS
from synthworld.redaction.task.judging import Judged, judged
from synthworld.redaction.task.submission import VOCABULARY, Answers
from synthworld.scoring.spans.learners import ContextTagger, Example, Value, by_value_alone
from synthworld.scoring.spans.reading import SpanReading

MAX_DOCUMENTS = 2000
"""Of a larger package, the first so many are audited."""
_TRAINING_SEED = 7_000_001
_NOTE = (
    "The learners are trained on a fresh train split, and have no limit: the words around a value"
    " and its shape are real evidence."
)


def _documents(package: Package) -> list[Judged]:
    nothing = Answers({}, SpanReading(VOCABULARY))
    return list(islice(judged(package, nothing), MAX_DOCUMENTS))


def _examples(documents: Iterable[Judged]) -> Iterable[Example]:
    for each in documents:
        yield each.document.text, [(span.label, span.start, span.end) for span in each.spans]


def _values(documents: Sequence[Judged]) -> tuple[list[Value], list[Value]]:
    true = [("", span.text) for each in documents for span in each.spans]
    return true, [("", alike.text) for each in documents for alike in each.look_alikes]


def learners(documents: Sequence[Judged]) -> list[Learner]:
    """They learn from twice as many documents as these, and half as many are held out."""
    settings = {
        "split": "train",
        "languages": sorted({each.document.language for each in documents}),
        "forms": sorted({each.document.form for each in documents}),
    }
    count = 2 * len(documents)
    request = api.Request(_TRAINING_SEED, size=count + count // 4 + 1, settings=settings)
    with TemporaryDirectory() as scratch:
        package = api.build("redaction", Path(scratch, "train"), request)
        nothing = Answers({}, SpanReading(VOCABULARY))
        train = list(judged(package, nothing))
    learnt, held_out = train[:count], train[count:]
    tagger = ContextTagger(_examples(learnt))
    here, there = (by_value_alone(_values(learnt), _values(each)) for each in (documents, held_out))
    return [
        Learner(
            name="context",
            measure="exact F1",
            score=tagger.f1(_examples(documents)),
            held_out=tagger.f1(_examples(held_out)),
        ),
        Learner(
            name="values alone",
            measure="accuracy in telling values from as many look-alikes",
            score=here.right / (here.total or 1),
            held_out=there.right / (there.total or 1),
        ),
    ]


def audit(package: Package) -> Audit:
    trial = Trial(_documents(package))
    truth = {case: truth_of(case) for case in trial.cases(LABELS)}
    found = FAULTS.audit("redaction", truth, trial.wrong_answers, None, _NOTE)
    return found.model_copy(update={"learners": tuple(learners(trial.documents))})
