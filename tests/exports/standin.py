"""A loopback stand-in for the Hugging Face Hub, with faults on demand."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import parse_qs, unquote, urlsplit

REPO = "team/worlds"
TOKEN = "hf_StandInTokenForTests"


class Refusal(Exception):
    def __init__(self, status, code=None, said=None):
        headers = {"X-Error-Code": code, "X-Error-Message": said or code} if code else {}
        self.answer = status, {"error": said or code or "refused"}, headers


def is_large(path):
    return path.endswith(".parquet")


class Repo:
    """`git` is the hash of its ids. With `xet`, a large file is listed without LFS info.

    `gate` is what it says to a stranger who asks for a file.
    """

    def __init__(self, private, git="sha1", xet=False, gate=None):
        self.private, self.git, self.xet, self.gate = private, git, xet, gate
        self.commits, self.tags = {}, {}
        self.commit({".gitattributes": b"*.parquet filter=lfs\n"})

    def commit(self, files):
        self.head = hashlib.new(self.git, b"%d" % len(self.commits)).hexdigest()
        self.commits[self.head] = files
        return self.head

    def blob_id(self, data):
        return hashlib.new(self.git, b"blob %d\0" % len(data) + data).hexdigest()

    def oid(self, path, data):
        return hashlib.sha256(data).hexdigest() if is_large(path) else self.blob_id(data)

    def entry(self, path, data):
        entry = {"type": "file", "path": path, "size": len(data), "oid": self.blob_id(data)}
        if is_large(path):
            digest = self.oid(path, data)
            entry["oid"] = self.blob_id(f"a pointer to {digest}".encode())
            entry["xetHash"] = hashlib.blake2s(data).hexdigest()  # opaque to us, like the real one
            if not self.xet:
                entry["lfs"] = {"oid": digest, "size": len(data), "pointerSize": 9}
        return entry

    def resolve(self, revision):
        found = (self.tags | {"main": self.head}).get(revision, revision)
        if found not in self.commits:
            raise Refusal(404, "RevisionNotFound")
        return found

    def files(self, revision="main"):
        return self.commits[self.resolve(revision)]


@dataclass
class Fault:
    """`effect` is a status, "drop" (before acting), "lose" (the answer), "corrupt" or a call."""

    pattern: str
    effect: object
    times: int = 1
    headers: dict = field(default_factory=dict)


class StandIn(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.blobs, self.faults, self.requests = {}, {}, [], []
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def variables(self, home):
        """What keeps a child process's clients on this server."""
        return {
            "HF_ENDPOINT": self.address,
            "HF_HOME": str(home),
            "HF_TOKEN": TOKEN,
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_UPDATE_CHECK": "1",
            "HF_HUB_DISABLE_XET": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        }


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_any(self):
        url = urlsplit(self.path)
        line, self.query = f"{self.command} {unquote(url.path)}", parse_qs(url.query)
        self.body = self.rfile.read(length := int(self.headers.get("Content-Length", 0)))
        if len(self.body) < length:  # the client was killed
            return None
        self.known = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        with self.server.lock:
            self.server.requests.append(line)
            waiting = (f for f in self.server.faults if f.times and re.search(f.pattern, line))
            fault = next(waiting, None) or Fault("", None)
            fault.times -= 1
            if callable(fault.effect):
                fault.effect()
            if isinstance(fault.effect, int):
                return self.answer(fault.effect, {"error": "injected"}, fault.headers)
            if fault.effect == "drop":
                return None
            status, body, headers = self.route(line)
        if fault.effect == "corrupt":
            body = body[::-1]
        return None if fault.effect == "lose" else self.answer(status, body, headers)

    do_GET = do_HEAD = do_POST = do_PUT = handle_any

    def answer(self, status, body, headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        kind = {} if isinstance(body, bytes) else {"Content-Type": "application/json"}
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **kind, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def route(self, line):
        try:
            for pattern, method in ROUTES.items():
                if match := re.fullmatch(pattern.replace("REPO", "(?P<repo>[^/]+/[^/]+?)"), line):
                    found = method(self, **match.groupdict())
                    return found if isinstance(found, tuple) else (200, found, {})
            raise Refusal(404, "EntryNotFound")
        except Refusal as refusal:
            return refusal.answer

    def repo(self, name, writing=False):
        found = self.server.repos.get(name)
        if not found or (found.private and not self.known):
            raise Refusal(404, "RepoNotFound")
        if writing and not self.known:
            raise Refusal(403)
        return found

    def create(self):
        if not self.known:
            raise Refusal(401)
        asked = json.loads(self.body)
        name = f"{asked['organization']}/{asked['name']}"
        status = 409 if name in self.server.repos else 200
        self.server.repos.setdefault(name, Repo(asked.get("visibility") == "private"))
        return status, {"url": f"{self.server.address}/datasets/{name}"}, {}

    def info(self, repo, revision):
        found = self.repo(repo)
        commit = found.resolve(revision or "main")
        return {
            "id": repo,
            "sha": commit,
            "private": found.private,
            "siblings": [{"rfilename": n} for n in found.files(commit)],
        }

    def refs(self, repo):
        found = self.repo(repo)
        tags = [
            {"name": n, "ref": f"refs/tags/{n}", "targetCommit": c} for n, c in found.tags.items()
        ]
        main = {"name": "main", "ref": "refs/heads/main", "targetCommit": found.head}
        return {"branches": [main], "converts": [], "tags": tags}

    def entries(self, repo, revision):
        entries, found = {}, self.repo(repo)
        for path, data in found.files(revision).items():
            for folder in map(str, PurePosixPath(path).parents[:-1]):
                entries[folder] = {"type": "directory", "path": folder, "oid": "0" * 40, "size": 0}
            entries[path] = found.entry(path, data)
        return entries

    def tree(self, repo, revision, folder):
        entries, prefix = self.entries(repo, revision), f"{folder}/" if folder else ""
        if folder and entries.get(folder, {}).get("type") != "directory":
            raise Refusal(404, "EntryNotFound")
        deep = self.query.get("recursive", [""])[0].lower() == "true"
        return [
            entry
            for path, entry in entries.items()
            if path.startswith(prefix) and (deep or "/" not in path.removeprefix(prefix))
        ]

    def paths_info(self, repo, revision):
        entries = self.entries(repo, revision)
        return [entries[path] for path in parse_qs(self.body.decode())["paths"] if path in entries]

    def preupload(self, repo, revision):
        found = self.repo(repo, writing=True)
        held = found.files(revision)
        return {
            "files": [
                {
                    "path": path,
                    "uploadMode": "lfs" if is_large(path) else "regular",
                    "shouldIgnore": False,
                    "oid": found.oid(path, held[path]) if path in held else None,
                }
                for path in (file["path"] for file in json.loads(self.body)["files"])
            ]
        }

    def batch(self, repo):
        objects = json.loads(self.body)["objects"]
        for each in objects:
            if each["oid"] not in self.server.blobs:
                each["actions"] = {"upload": {"href": f"{self.server.address}/lfs/{each['oid']}"}}
        return {"objects": objects}

    def upload(self, digest):
        self.server.blobs[digest] = self.body
        return {}

    def commit(self, repo):
        found = self.repo(repo, writing=True)
        files = dict(found.files())
        for key, value in (json.loads(line).values() for line in self.body.splitlines()):
            if key == "header" and value.get("parentCommit", found.head) != found.head:
                raise Refusal(412)
            if key == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif key == "lfsFile":
                files[value["path"]] = self.server.blobs[value["oid"]]
            elif key == "deletedFile":
                del files[value["path"]]
        commit = found.commit(files)
        return {
            "commitOid": commit,
            "commitUrl": f"{self.server.address}/datasets/{repo}/commit/{commit}",
        }

    def tag(self, repo, revision):
        found, name = self.repo(repo, writing=True), json.loads(self.body)["tag"]
        if name in found.tags:
            raise Refusal(409)
        found.tags[name] = found.resolve(revision)
        return {}

    def file(self, repo, revision, path):
        found = self.repo(repo)
        if found.gate and not self.known:
            raise Refusal(403, "GatedRepo", found.gate)
        if (data := found.files(revision).get(path)) is None:
            raise Refusal(404, "EntryNotFound")
        headers = {"ETag": f'"{found.oid(path, data)}"', "X-Repo-Commit": found.resolve(revision)}
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            start, end = int(span[1]), min(int(span[2] or len(data)), len(data) - 1)
            headers["Content-Range"] = f"bytes {start}-{end}/{len(data)}"
            return 206, data[start : end + 1], headers
        return 200, data, headers


_REVISION = "(?P<revision>[^/]+)"
ROUTES = {
    "POST /api/repos/create": Handler.create,
    "POST /api/validate-yaml": lambda _: {"errors": [], "warnings": []},
    f"GET /api/datasets/REPO(?:/revision/{_REVISION})?": Handler.info,
    "GET /api/datasets/REPO/refs": Handler.refs,
    f"GET /api/datasets/REPO/tree/{_REVISION}/?(?P<folder>.*)": Handler.tree,
    f"POST /api/datasets/REPO/paths-info/{_REVISION}": Handler.paths_info,
    f"POST /api/datasets/REPO/preupload/{_REVISION}": Handler.preupload,
    "POST /datasets/REPO.git/info/lfs/objects/batch": Handler.batch,
    "PUT /lfs/(?P<digest>.+)": Handler.upload,
    "POST /api/datasets/REPO/commit/main": Handler.commit,
    f"POST /api/datasets/REPO/tag/{_REVISION}": Handler.tag,
    f"(?:GET|HEAD) /datasets/REPO/resolve/{_REVISION}/(?P<path>.+)": Handler.file,
}
