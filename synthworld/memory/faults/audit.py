"""Which faults a package catches, and how far shortcuts get."""

from collections.abc import Hashable, Iterable, Sequence

from synthworld.core.package import Package
from synthworld.core.report import Audit
from synthworld.memory.faults.bench import Bench
from synthworld.memory.task.outcomes import Case
from synthworld.scoring import shortcuts


def _guesses(cases: Iterable[Case]) -> dict[str, shortcuts.Guesses]:
    _, probes, answers = zip(*cases, strict=True)
    features: dict[str, Sequence[Hashable]] = {
        "id": [probe.id[0] for probe in probes],
        "position": [number * 10 // len(probes) for number in range(len(probes))],
        "way": [probe.way for probe in probes],
        "question_length": [len(probe.query) for probe in probes],
        "user_length": [len(probe.user) for probe in probes],
    }
    twins = [min(answer.id, answer.twin) for answer in answers]
    return shortcuts.learnt(features, [answer.expected for answer in answers], twins)


def audit(package: Package) -> Audit:
    bench = Bench(package)
    guesses = _guesses(bench.cases.values())
    return bench.faults.audit(
        "memory", bench.truth, lambda fault, _: bench.errors_of(fault.system), guesses
    )
