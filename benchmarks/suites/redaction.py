"""Both sides score the same spans: those of the answer key, of which a tenth are left out, a tenth
cut short and a tenth given another label. The first row times the exact scores alone, overall and
by label, in CPU time with the spans in memory. nervaluate cannot be told to skip its three other
schemes of matching. The row of `evaluate` times whole processes, of which ours also generates the
package again to verify it, and finds leaks, lost words and wrong cases.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from time import process_time

from benchmarks.timing import Bench, Row, scaling
from synthworld import api
from synthworld.redaction.labels import LABELS
from synthworld.redaction.truth import annotated
from synthworld.scoring.spans.matching import ExactCounts, Found, labelled

DOCUMENTS = 10_000
TOOLS = Path(__file__).parents[2] / ".tools" / "redactors"

NERVALUATE = """
import json, sys, time
from nervaluate import Evaluator
true = {}
for span in map(json.loads, open(sys.argv[1])):
    true.setdefault(span["document_id"], []).append(span)
given = {row["id"]: row["spans"] for row in map(json.loads, open(sys.argv[2]))}
def inclusive(spans):
    return [{"label": s["label"], "start": s["start"], "end": s["end"] - 1} for s in spans]
sides = [[inclusive(side.get(id, ())) for id in given] for side in (true, given)]
start = time.process_time()
found = Evaluator(*sides, tags=sys.argv[3:], loader="dict").evaluate()
seconds = time.process_time() - start
scores = {label: each["strict"].f1 for label, each in found["entities"].items()}
print(json.dumps([seconds, found["overall"]["strict"].f1, scores]))
"""


def _spoilt(spans: list[Found], draws: Random) -> Iterator[Found]:
    for label, start, end in spans:
        if (lot := draws.randrange(10)) == 0:
            yield label, start, (start + end + 1) // 2
        elif lot == 1:
            yield draws.choice(LABELS), start, end
        elif lot > 2:
            yield label, start, end


class _Case:
    def __init__(self, bench: Bench, size: int) -> None:
        self.root, self.spans, self.texts = bench.path(), bench.path(".jsonl"), bench.path(".jsonl")
        self.pairs, draws = [], Random(1)
        package = api.build("redaction", self.root, api.Request(size=size))
        with self.spans.open("w") as spans_file, self.texts.open("w") as texts_file:
            for document, spans, _ in annotated(package):
                true = [(span.label, span.start, span.end) for span in spans]
                given, text = list(_spoilt(true, draws)), document.text
                self.pairs.append((true, given))
                listed = [dict(zip(("label", "start", "end"), each, strict=True)) for each in given]
                print(json.dumps({"id": document.id, "spans": listed}), file=spans_file)
                for label, start, end in reversed(given):
                    text = f"{text[:start]}<{label.upper()}>{text[end:]}"
                print(json.dumps({"id": document.id, "text": text}), file=texts_file)

    def evaluation(self, bench: Bench, predictions: Path) -> list[object]:
        files = "--benchmark-root", self.root, "--predictions", predictions
        return [bench.ours, "evaluate", "redaction", *files]


def _in_memory(case: _Case, command: list[object]) -> Iterator[Row]:
    start, counts, chosen = process_time(), ExactCounts(), frozenset(LABELS)
    for true, given in case.pairs:
        counts.add(true, labelled([(a, b, (label,)) for label, a, b in given], true, chosen))
    f1, by_label = counts.metrics()[-1].value, counts.by_label()
    ours = process_time() - start
    theirs, their_f1, their_labels = json.loads(subprocess.check_output(list(map(str, command))))
    job = f"Exact scores of {sum(len(true) for true, _ in case.pairs):,} spans"
    other, result = f"nervaluate: {theirs:.2f} s", f"{theirs / ours:.1f}× as fast"
    yield Row(job, f"{ours:.2f} s", other, result, "10×", theirs >= 10 * ours)
    gap = max(abs(f1 - their_f1), *(abs(e["f1"] - their_labels[e["label"]]) for e in by_label))
    other, result = f"nervaluate, strict: {their_f1:.6f}", f"differs by at most {gap:.6f}"
    yield Row("Their F1, overall and by label", f"{f1:.6f}", other, result, "equal", gap < 1e-9)


def rows(bench: Bench) -> Iterator[Row]:
    subprocess.run(["bash", "examples/redactors/install.sh"], check=True, stdout=sys.stderr)
    large, tenth = _Case(bench, DOCUMENTS), _Case(bench, DOCUMENTS // 10)
    answers = large.root / "evaluator" / "spans.jsonl"
    command = [TOOLS / "bin" / "python", "-c", NERVALUATE, answers, large.spans, *LABELS]
    yield from _in_memory(large, command)
    ours = bench.time(*large.evaluation(bench, large.spans))
    job = f"`evaluate redaction`, {DOCUMENTS:,} documents as spans"
    theirs = bench.time(*command)
    yield Row(job, ours, f"nervaluate: {theirs}", f"{theirs.seconds / ours.seconds:.1f}× as fast")
    texts = (bench.time(*each.evaluation(bench, each.texts)) for each in (large, tenth))
    yield scaling("The same as redacted text", *texts)
