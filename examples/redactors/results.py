"""`python -m examples.redactors.results [FOLDER]` rewrites the redactors' part of docs/results.md.

A submission that FOLDER already holds is scored again without running its system.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from examples.systems.results import PAGE, REDACTORS, ROOT, cell
from synthworld import api, registry
from synthworld.core.package import Package
from synthworld.core.report import Report
from synthworld.scoring.gate_output import markdown_table

TOOLS = ROOT / ".tools" / "redactors"
CLASSES = "examples.redactors.tools"
SYSTEMS = {
    "*regex*": ["regex"],
    "*capitals-and-digits*": ["capitals-and-digits"],
    "scrubadub": [f"{CLASSES}:Scrubadub"],
    "DataFog": [f"{CLASSES}:DataFog"],
    "spaCy": [f"{CLASSES}:Spacy"],
    "Presidio": ["presidio"],
    "Presidio with BERT": ["presidio-bert"],
    "Transformers": ["transformers", "--model", "dslim/distilbert-NER"],
}
INTRODUCTION = """
These are in order of falling leaks on the golden `{golden}` (`{digest}`).
`make redactors` rewrites this section alone. Each system has its default settings and reads every
language as English, so the last column gives the leaks in English documents alone. Presidio with
BERT is Presidio with the model added to its recognisers. [Redaction](redaction.md#scores) explains
the metrics.
"""


def report_of(words: list[str], package: Package, folder: Path) -> Report:
    path = folder / f"{package.public.digest[:8]}-{words[0].rpartition(':')[2]}.jsonl"
    if not path.exists():
        files = ["--public-package", package.public.path, "--output", path, "--timeout", "600"]
        command = [TOOLS / "bin" / "python", "-m", "synthworld", "run", *words, *files]
        settings = {
            "SYNTHWORLD_SPACY_MODEL": str(TOOLS / "en_core_web_lg"),
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }
        subprocess.run(list(map(str, command)), cwd=ROOT, env=os.environ | settings, check=True)
    return api.score(registry.task("redaction")[1], package, path)


def leaks_in_english(report: Report) -> str:
    [english] = (
        each for each in report.slices if (each.value, each.outcome) == ("en", "leak_rate")
    )
    return f"{english.count / english.support:.3f}"


def main() -> None:
    family, task = registry.task("redaction")
    golden, names = family.test_goldens[-1], [*task.headline, "exact_f1"]
    with TemporaryDirectory() as scratch:
        request = api.Request(settings=family.goldens[golden])
        package = api.build(family.name, Path(scratch, golden), request)
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch).absolute()
        reports = {name: report_of(words, package, folder) for name, words in SYSTEMS.items()}
    ranked = sorted(reports.items(), key=lambda each: -(each[1].metric("leak_rate").value or 0))
    rows = [
        [
            f"{name} {report.system_version or ''}".strip(),
            *(cell(report.metric(metric)) for metric in names),
            leaks_in_english(report),
        ]
        for name, report in ranked
    ]
    table = markdown_table(["System", *names, "In English"], rows)
    about = INTRODUCTION.format(golden=golden, digest=package.public.digest[:8])
    others = PAGE.read_text(encoding="utf-8").partition(REDACTORS)[0]
    PAGE.write_text(f"{others}{REDACTORS}{about}\n{table}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
