"""Runs the `sh` and `python` blocks of the manual, each page in a folder of its own.

A block with `title="NAME"` is saved under that name. A line that ends in `# exits N` must do so.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from synthworld.agentic.truth.rules import RULES
from synthworld.worlds.organisation import rulebook
from synthworld_assets.exports import read_lock

CHECKOUT = Path(__file__).parent.parent
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
RUNNERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def blocks(page):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (language, title, code) for language, title, code in found if title or language in RUNNERS
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem
)
def test_the_pages_commands_run(page, tmp_path):
    for folder in "examples", "tests":
        (tmp_path / folder).symlink_to(CHECKOUT / folder)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for language, title, code in blocks(page):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(code, encoding="utf-8")
            continue
        script = re.sub(
            r" +# exits (\d+)$", r" && exit 99 || test $? = \1", code, flags=re.MULTILINE
        )
        command = [*RUNNERS[language], script]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{code}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_agent_rule_is_listed():
    pages = (CHECKOUT / f"docs/agent-{name}.md" for name in ("rules", "groups"))
    page = "".join(each.read_text(encoding="utf-8") for each in pages)
    assert [rule for rule, text in RULES.items() if f"| `{rule}` | {text} |" not in page] == []


def test_every_enterprise_rule_is_listed():
    page = (CHECKOUT / "docs/enterprise-authorization.md").read_text(encoding="utf-8")
    texts = rulebook.RULES.texts
    assert [rule for rule, text in texts.items() if f"| `{rule}` | {text} |" not in page] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_results_are_of_the_present_goldens():
    page = (CHECKOUT / "docs/results.md").read_text(encoding="utf-8")
    shown = set(re.findall(r"`([0-9a-f]{8})`", page))
    frozen = {each.public_sha256[:8] for each in read_lock().goldens if not each.retired}
    assert shown and shown <= frozen, "run `make results`"
