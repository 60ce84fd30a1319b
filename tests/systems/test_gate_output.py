import json
from itertools import chain
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from synthworld import api
from synthworld.core.report import Report
from synthworld.core.text import printable
from synthworld.scoring.gate_cases import GateCases
from synthworld.scoring.gate_output import as_junit, as_markdown
from synthworld.scoring.gates import Outcome
from tests.systems.reports import GATE, metric, report

PASSING, FAILING = f"{GATE}min = 0.5", f"{GATE}min = 1"
MARKUP = st.lists(
    st.sampled_from([*"<>&|\n\r\x00`[]()\\*_~#-!a 1.", "&amp;", "]]>", "<b>", "---", "\ufffe"])
).map("".join)


def test_junit_and_markdown_show_the_failure_and_its_cases(gate, tmp_path):
    wrong = {"id": "case-7", "expected": "deny", "observed": "allow", "why": "revoked"}
    junit, summary = tmp_path / "junit.xml", tmp_path / "summary.md"
    summary.write_text("Earlier step\n")
    scored = report(failure_count=1, failures=[wrong])
    result = gate(f"{PASSING}\n{FAILING}", scored, "--junit", junit, "--markdown", summary)
    suite = ElementTree.parse(junit).find("testsuite")
    assert (result.code, suite.get("tests"), suite.get("failures")) == (1, "2", "1")
    assert "case-7" in suite.find("testcase/failure").text and "case-7" in result.out
    assert summary.read_text().startswith("Earlier step\n\n### SynthWorld: 1 of 2 checks failed")


@pytest.mark.parametrize("option", ["--junit", "--markdown", "--html"])
@pytest.mark.parametrize("name", ["report.json", "gates.toml", "baseline.json", "link"])
def test_no_output_goes_into_an_input(gate, tmp_path, option, name):
    assert gate(PASSING, report(), baseline=report()).code == 0
    (tmp_path / "link").hardlink_to(tmp_path / "report.json")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = gate(PASSING, report(), option, tmp_path / name, baseline=report())
    assert (result.code, result.out) == (1, "") and "Remedy" in result.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_nor_into_another_output_or_the_package(gate, smoke, tmp_path):
    out, root = tmp_path / "out", smoke.public.path.parent
    page = "--html", out, "--benchmark-root", root
    for arguments in (
        ("--junit", out, "--markdown", out),
        ("--junit", out, *page),
        ("--markdown", out, *page),
    ):
        assert "which this command also uses" in gate(PASSING, report(), *arguments).err
    assert not out.exists()
    for option in "--markdown", "--junit":
        for path in root / "public" / "manifest.json", root / "new":
            error = gate(PASSING, report(), option, path).err
            assert "inside the package" in error or "already exists" in error
    api.verify(root)


def test_an_earlier_pass_never_stands_for_a_later_run(gate, tmp_path):
    junit = tmp_path / "results" / "junit.xml"
    page = "--html", tmp_path / "page.html", "--benchmark-root", tmp_path / "absent"
    for toml, scored, *more in (
        (PASSING, []),
        ("[[gate", report()),
        (PASSING, report(), "--baseline", tmp_path / "absent"),
        (PASSING, report(), *page),
    ):
        assert gate(PASSING, report(), "--junit", junit).code == 0 and junit.exists()
        assert gate(toml, scored, "--junit", junit, *more).code == 1 and not junit.exists()
    for toml, failures in (PASSING, "0"), (FAILING, "1"), (PASSING, "0"):
        assert gate(toml, report(), "--junit", junit).err == ""
        assert ElementTree.parse(junit).getroot().get("failures") == failures


def test_the_junit_file_of_another_tool_is_kept(gate, tmp_path):
    gate(PASSING, report(), "--junit", junit := tmp_path / "junit.xml")
    junit.write_text(theirs := junit.read_text().replace("synthworld.", "pytest."))
    assert "already exists" in gate(PASSING, report(), "--junit", junit).err
    assert junit.read_text() == theirs


def test_the_files_are_written_though_the_reader_has_gone(gate, tmp_path, monkeypatch):
    def closed(text):
        raise BrokenPipeError

    monkeypatch.setattr("synthworld.cli.options.say", closed)
    files = {f"--{name}": tmp_path / name for name in ("junit", "markdown", "html")}
    assert gate(FAILING, report(), *chain(*files.items())).code != 0
    assert all(file.stat().st_size for file in files.values())


def test_a_summary_may_start_a_new_file(gate, tmp_path):
    gate(PASSING, report(metric()), "--markdown", summary := tmp_path / "new" / "summary.md")
    assert summary.read_text().startswith("### SynthWorld: 1 of 1 checks passed")


def test_a_package_without_a_page_is_not_silently_ignored(gate, tmp_path):
    result = gate(PASSING, report(), "--benchmark-root", tmp_path / "world")
    assert result.code == 2 and "add --html" in result.err


def everywhere(words):
    """Outcomes and a report with these words in each place that a user fills."""
    wrong = dict.fromkeys(["id", "expected", "observed", "why"], words)
    document = report(system=words, task=words, failure_count=1, failures=[wrong])
    scored = Report.model_validate(document | {"rules_left_out": [words]})
    return [Outcome(words, False, words, GateCases(scored, words, False))], scored


@given(st.text() | MARKUP)
def test_any_text_stays_text_in_junit(words):
    root = ElementTree.fromstring(as_junit(*everywhere(words)))
    assert [each.tag for each in root.iter()] == ["testsuites", "testsuite", "testcase", "failure"]
    failure = root.find(".//failure")
    assert failure.get("message") == printable(words) and printable(words) in failure.text


def rendered(words):
    return MarkdownIt().enable(["table", "strikethrough"]).parse(as_markdown(*everywhere(words)))


@given(st.text() | MARKUP)
@example("__bold__")
@example("- item")
@example("a\n\n# title | [link](x) <img> `code` ~~gone~~ \\")
def test_any_text_stays_text_in_markdown(words):
    blocks = rendered(words)
    assert [block.type for block in blocks] == [block.type for block in rendered("plain")]
    inlines = [block.children for block in blocks if block.type == "inline"]
    assert all(part.type == "text" for parts in (inlines[1], *inlines[-2:]) for part in parts)
    for cell in inlines[-2:]:
        assert "".join(part.content for part in cell) == printable(" ".join(words.split()))


@pytest.mark.parametrize(("system", "code"), [("reference", 0), ("abac", 1)])
def test_without_a_gates_file_each_headline_metric_must_be_perfect(
    cli, smoke, tmp_path, system, code
):
    trace, stored = tmp_path / "trace.jsonl", tmp_path / "report.json"
    cli("run", system, "--public-package", smoke.public.path, "--output", trace)
    root = smoke.public.path.parent
    stored.write_text(
        cli("evaluate", "agentic", "--benchmark-root", root, "--predictions", trace).out
    )
    done = cli("gate", stored)
    assert done.code == code and "excess_authority_rate" in done.out


def test_a_report_without_its_task_s_name_needs_a_gates_file(cli, tmp_path):
    (stored := tmp_path / "report.json").write_text(json.dumps(report()))
    done = cli("gate", stored)
    assert done.code == 1 and "give --gates" in done.err
