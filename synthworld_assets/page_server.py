"""Serves an output folder's pages on loopback, since a browser follows no link to a file.

It runs beside the UI, in a process of its own, and does not import Dagster.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import zlib
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

HOST = "127.0.0.1"
PORT_VARIABLE = "SYNTHWORLD_PAGES_PORT"
_PORTS = range(20_000, 30_000)
"""Below those that Linux, macOS and Windows hand out to outgoing connections."""
_PAGE = re.compile(
    r"/(\w[\w.-]*/(?:public|evaluator)-output/"
    r"[\w.-]+-(?:explorer|comparison|report)(?:-[0-9a-f]{12})?\.html)(?:\?.*)?",
    re.ASCII,
)
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Type": "text/html; charset=utf-8",
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def port_of(output: Path) -> int:
    """The same for a folder every time, so that a link works whenever the UI is up."""
    usual = _PORTS[zlib.crc32(bytes(output.resolve())) % len(_PORTS)]
    return int(os.environ.get(PORT_VARIABLE) or usual)


def address_of(page: Path) -> str:
    """Of OUTPUT/PARTITION/SIDE-output/NAME."""
    return f"http://{HOST}:{port_of(page.parents[2])}/{'/'.join(page.parts[-3:])}"


class PageServer(ThreadingHTTPServer):
    def __init__(self, output: Path, listening: socket.socket) -> None:
        super().__init__(listening.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket, self.output = listening, output.resolve()

    def page(self, target: str) -> Path | None:
        """The file that a request names, if it is a page that no link leads out of its folder."""
        if not (match := _PAGE.fullmatch(target)):
            return None
        path = self.output / match[1]
        return path if os.path.realpath(path) == str(path) and os.path.isfile(path) else None  # noqa: PTH113


class _Handler(BaseHTTPRequestHandler):
    server: PageServer
    timeout = 60

    def do_GET(self) -> None:
        # Any site can point a name of its own at 127.0.0.1, and would then read the answers.
        if not _LOOPBACK.fullmatch(self.headers.get("Host", "")):
            self.send_error(HTTPStatus.FORBIDDEN, f"Open the pages at {HOST} or localhost")
        elif page := self.server.page(self.path):
            self._send(page)
        else:
            remedy = "Only pages are served. If this one was removed, run its benchmark again"
            self.send_error(HTTPStatus.NOT_FOUND, "There is no such page", remedy)

    def _send(self, page: Path) -> None:
        with page.open("rb") as file, suppress(ConnectionError):
            self.send_response(HTTPStatus.OK)
            for name, value in (_HEADERS | {"Content-Length": str(page.stat().st_size)}).items():
                self.send_header(name, value)
            self.end_headers()
            shutil.copyfileobj(file, self.wfile)

    def log_message(self, *_: object) -> None:
        """The terminal is the UI's."""


def start(output: Path, listening: socket.socket) -> None:
    """Serves until this process ends, however it does, and even if it becomes another program."""
    lifeline, held = os.pipe()
    command = [sys.executable, "-m", __name__, str(output), str(listening.fileno())]
    subprocess.Popen(command, stdin=lifeline, pass_fds=[listening.fileno()], start_new_session=True)
    os.set_inheritable(held, True)


if __name__ == "__main__":
    server = PageServer(Path(sys.argv[1]), socket.socket(fileno=int(sys.argv[2])))
    Thread(target=server.serve_forever, daemon=True).start()
    sys.stdin.read()
