"""The command that passes or fails a report."""

from os.path import realpath
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from synthworld import registry
from synthworld.cli import options as o
from synthworld.cli.compare import Html, PageRoot, check_page, write_pages
from synthworld.core.errors import SynthWorldError
from synthworld.core.outputs import check_target, write_new
from synthworld.core.report import Report
from synthworld.scoring import gate_output
from synthworld.scoring.gates import Gates, default_gates, judge, read_gates, read_report


def gate(
    report: Annotated[Path, Argument(help="The JSON that `evaluate` printed.")],
    gates: Annotated[
        Path | None,
        Option(
            help="TOML with [[gate]] tables and, optionally, [pin].",
            show_default="each headline metric must be perfect",
        ),
    ] = None,
    baseline: Annotated[
        Path | None, Option(help="An earlier report. No gated metric may be worse than in it.")
    ] = None,
    junit: Annotated[
        Path | None, Option(help="Write JUnit XML here. Only an earlier run's file is replaced.")
    ] = None,
    markdown: Annotated[
        Path | None, Option(help="Append a summary to this file, such as $GITHUB_STEP_SUMMARY.")
    ] = None,
    html: Html = None,
    benchmark_root: PageRoot = None,
) -> None:
    """Pass or fail a report against thresholds.

    Exits with 1 if a metric is out of bounds, missing, null or short of support, or if the
    report is about anything but what the gates file pins.
    """
    inputs = [report, gates, baseline]
    if junit:
        _refuse_overlap("--junit", junit, [*inputs, markdown, html])
        if gate_output.is_our_junit(junit):
            junit.unlink()  # if this run stops early, an old pass must not stand for it
        check_target(junit)
    if markdown:
        _refuse_overlap("--markdown", markdown, [*inputs, html])
        check_target(markdown, may_exist=True)
    check_page(html, benchmark_root)
    scored = read_report(report)
    bounds = read_gates(gates) if gates else _default_gates(scored, report)
    outcomes = judge(scored, bounds, read_report(baseline) if baseline else None)
    failed = [each for each in outcomes if not each.passed]
    try:
        o.say(gate_output.as_text(outcomes, scored))
    finally:  # a reader such as `head` may close the pipe
        if html:
            write_pages(html, {scored.system or report.stem: scored}, benchmark_root, failed)
        if markdown:
            _append(markdown, gate_output.as_markdown(outcomes, scored).encode())
        if junit:
            write_new(junit, gate_output.as_junit(outcomes, scored))
    if failed and scored.failure_count and not html:
        o.say("\nTo see why, add --html report.html --benchmark-root DIR")
    raise Exit(1 if failed else 0)


def _default_gates(report: Report, path: Path) -> Gates:
    if not report.task_name:
        remedy = "give --gates, or score the submission again"
        raise SynthWorldError("is an older report, which has no default gates", path, remedy)
    return default_gates(registry.task(report.task_name)[1], report)


def _refuse_overlap(option: str, output: Path, others: list[Path | None]) -> None:
    for other in filter(None, others):
        linked = output.exists() and other.exists() and output.samefile(other)
        if linked or realpath(output) == realpath(other):
            cause = f"would write into {other}, which this command also uses"
            raise SynthWorldError(cause, option, "give it a file of its own")


def _append(path: Path, data: bytes) -> None:
    if path.exists():
        with path.open("ab") as file:
            file.write(b"\n" + data)
    else:
        write_new(path, data)
