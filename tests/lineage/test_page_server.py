"""The server of the pages gives out nothing else."""

import socket
import subprocess
import sys
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlsplit

import pytest

from synthworld_assets import page_server
from tests.lineage.support import eventually

PAGES = [
    "risk.1/public-output/public-explorer.html",
    "risk.1/evaluator-output/risk-comparison-0123456789ab.html",
    "risk.1/evaluator-output/inbox-mine-report-0123456789ab.html",
]
OTHERS = [
    "risk.1/package/evaluator/assessments.jsonl",
    "risk.1/package/evaluator/a-report.html",
    "risk.1/evaluator-output/overlay.json",
    "risk.1/evaluator-output/notes.html",
    "risk.1/evaluator-output/reports/a-report.html",
    ".notes/evaluator-output/a-report.html",
    "../public-output/a-report.html",
    "../away/public-output/a-report.html",
]


def get(port, target, host="127.0.0.1"):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", target, headers={"Host": f"{host}:{port}"})
    with connection.getresponse() as answer:
        return answer.status, answer.read().decode()


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    """Of a server whose files each hold their own name."""
    output = tmp_path_factory.mktemp("served") / "output"
    output.mkdir()
    for name in PAGES + OTHERS:
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        (output / name).write_text(name)
    (output / "risk.1/public-output/linked-report.html").symlink_to(output / OTHERS[0])
    (output / "risk.1/public-output/folder-report.html").mkdir()
    (output / "linked.1").symlink_to(output.with_name("away"))
    with page_server.PageServer(output, socket.create_server(("127.0.0.1", 0))) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.socket.getsockname()[1]
        server.shutdown()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_served(name, port):
    assert get(port, f"/{name}") == get(port, f"/{name}?from=ui", "localhost") == (200, name)


@pytest.mark.parametrize(
    "name",
    [
        *OTHERS,
        "",
        "risk.1/public-output/",
        "risk.1/public-output/../package/evaluator/a-report.html",
        "risk.1/public-output/%2e%2e%2fpackage%2fevaluator%2fa-report.html",
        "risk.1/public-output/linked-report.html",
        "risk.1/public-output/folder-report.html",
        "linked.1/public-output/a-report.html",
        f"risk.1/public-output/{'a' * 300}-report.html",
    ],
)
def test_nothing_else_is(name, port):
    status, said = get(port, f"/{name}")
    assert (status, "run its benchmark again" in said) == (404, True)


def test_another_sites_name_for_this_machine_gets_nothing(port):
    assert get(port, f"/{PAGES[0]}", "localhost.example.test")[0] == 403


def test_a_folder_keeps_its_port_unless_one_is_chosen(tmp_path, monkeypatch):
    monkeypatch.delenv(page_server.PORT_VARIABLE, raising=False)
    monkeypatch.chdir(tmp_path)
    link = urlsplit(page_server.address_of(tmp_path / PAGES[0]))
    assert (link.hostname, link.path) == ("127.0.0.1", f"/{PAGES[0]}")
    assert link.port == page_server.port_of(tmp_path.relative_to(tmp_path))
    monkeypatch.setenv(page_server.PORT_VARIABLE, "3001")
    assert page_server.port_of(tmp_path) == 3001


STARTER = """
import pathlib, socket, sys
from synthworld_assets import page_server
listening = socket.create_server(("127.0.0.1", 0))
page_server.start(pathlib.Path(sys.argv[1]), listening)
print(listening.getsockname()[1], flush=True)
input()
"""


def test_the_server_ends_when_the_ui_is_killed(tmp_path):
    command, pipe = [sys.executable, "-c", STARTER, tmp_path], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as ui:
        port = int(ui.stdout.readline())
        assert get(port, "/")[0] == 404
        ui.kill()

    def is_closed():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port))

    eventually(is_closed)
