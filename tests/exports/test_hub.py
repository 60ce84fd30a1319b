"""Publishing to a repository that people edit, that limits us, or that stores files differently."""

import json
import tarfile
import time
from email.utils import formatdate
from itertools import pairwise
from types import SimpleNamespace

import pytest
from synthworld_assets.exports.remote import UNFINISHED

from synthworld import api
from synthworld.core.outputs import digests
from synthworld_assets import exports
from tests.exports.standin import REPO, Fault, Repo
from tests.exports.test_publish import whole
from tests.lineage.support import ROOT

STORAGES = [{}, {"git": "sha256"}, {"xet": True}, {"git": "sha256", "xet": True}]


@pytest.fixture
def repo(hub, request):
    hub.repos[REPO] = Repo(private=True, **getattr(request, "param", {}))
    return hub.repos[REPO]


@pytest.fixture
def own(toy, tmp_path):
    """Exports a user's packages, and gives the flags that publish them under a tag."""

    def export(tag, names, size=20, **options):
        roots = [tmp_path / tag / name for name in names]
        for seed, root in enumerate(roots):
            api.build("parity", root, api.Request(seed, settings={"size": size}), **options)
        folder = tmp_path / tag / "release"
        exports.export(folder, exports.own_contents(roots, keyed_answers=True), exports.Lock())
        return "--release", folder, "--tag", tag

    return export


@pytest.fixture
def small_commits(monkeypatch):
    monkeypatch.setattr("synthworld_assets.exports.publisher.COMMIT_FILES", 3)


def fail_after(hub, commits, effect=403):
    hub.faults[:] = Fault("/commit/", None, commits), Fault("/commit/", effect, 99)


def edit(repo, part, change=lambda data: data[:-1] + b"!"):
    """Keeps the file's size, unless told otherwise. Gives its name."""
    name = min((name for name in repo.files() if part in name), key=len)
    repo.commit(repo.files() | {name: change(repo.files()[name])})
    return name


@pytest.mark.parametrize("repo", STORAGES, indirect=True)
def test_every_storage_is_published_to_and_downloaded_from(
    repo, publish, next_version, cli, lock, tmp_path
):
    assert publish().code == 0
    assert "0 files uploaded" in publish("--tag", "again").out
    next_version()
    assert publish().code == 0
    assert (len(repo.commits), repo.tags["v2"], whole(repo.files())) == (3, repo.head, True)
    assert cli("download", REPO, "--lock", lock, "--output", tmp_path / "got").code == 0
    check = "reproduce", "--lock", lock, "--family", "parity", "--repo", REPO
    assert "v1, again, v2" in cli(*check).out


@pytest.mark.parametrize("repo", STORAGES, indirect=True)
def test_a_mangled_large_file_gets_no_tag(repo, publish, hub):
    def mangle():
        hub.blobs.update({digest: data[::-1] for digest, data in hub.blobs.items()})

    hub.faults.append(Fault("/commit/", mangle))
    assert ".parquet is not as we have just committed it" in publish("--overwrite").err
    assert (repo.tags, len(repo.commits)) == ({}, 2)


@pytest.mark.parametrize("repo", [STORAGES[0], STORAGES[-1]], indirect=True)
@pytest.mark.parametrize("part", ["README.md", "croissant.json", "numbers.jsonl", ".parquet"])
def test_an_edit_on_the_hub_is_named_and_kept_until_it_is_given_up(
    repo, publish, next_version, part
):
    publish()
    name = edit(repo, part)
    next_version()
    for flags in (), ("--dry-run",):
        refused = publish(*flags)
        assert (refused.code, len(repo.commits), list(repo.tags)) == (1, 3, ["v1"])
        assert f"{name} was changed on the Hub" in refused.err
        assert "--overwrite" in refused.err
    assert publish("--overwrite").code == 0
    assert whole(repo.files("v2"))


def test_an_edited_card_survives_publishing_the_same_release(repo, publish):
    publish()
    edit(repo, "README.md")
    assert publish().code == 0
    assert "README.md was changed on the Hub" in publish("--tag", "again").err
    assert repo.files()["README.md"].endswith(b"!")


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data + b"\n",
        lambda data: data.replace(b'"tag": "v1"', b'"tag": "first"'),
        lambda data: data.replace(b'"golden": true', b'"golden": false'),
    ],
)
def test_an_edited_manifest_is_named(repo, publish, next_version, change):
    publish()
    edit(repo, "manifest.json", change)
    next_version()
    assert "manifest.json was changed on the Hub" in publish().err


def test_a_manifest_that_no_longer_parses_is_named(repo, publish, next_version):
    publish()
    edit(repo, "manifest.json")
    next_version()
    assert f"{REPO}/manifest.json: " in publish().err


def test_answers_that_were_taken_down_do_not_come_back(repo, publish, cli, tmp_path):
    publish()
    repo.commit({name: data for name, data in repo.files().items() if "answers.jsonl" not in name})
    assert "answers.jsonl was deleted on the Hub" in publish("--tag", "again").err
    assert "answers.jsonl: is missing" in cli("download", REPO, "--output", tmp_path / "got").err


def test_an_edit_between_two_commits_is_kept(repo, publish, hub, next_version, small_commits):
    publish()
    next_version()
    fail_after(hub, 1, lambda: edit(repo, "README.md"))
    assert "README.md was changed on the Hub" in publish().err
    assert repo.files()["README.md"].endswith(b"!")


def test_no_commit_has_a_hundred_files(repo, publish, own):
    assert publish(*own("one", [f"a{number}" for number in range(18)])).code == 0
    assert publish(*own("two", ["b"])).code == 0
    commits = list(repo.commits.values())
    sizes = [len({name for name, _ in a.items() ^ b.items()}) for a, b in pairwise(commits)]
    assert (len(sizes), max(sizes)) == (4, 99)
    assert whole(repo.files("one"))
    assert whole(repo.files("two"))


@pytest.mark.parametrize("commits", [1, 2, 3])
def test_an_unfinished_release_is_never_tagged_or_downloaded_and_is_finished_later(
    repo, publish, own, hub, cli, small_commits, tmp_path, commits
):
    publish(*own("one", ["a"]))
    two = own("two", ["a"], size=21)
    fail_after(hub, commits)
    assert (publish(*two).code, list(repo.tags), UNFINISHED in repo.files()) == (1, ["one"], True)
    assert repo.tags["one"] in cli("download", REPO, "--output", tmp_path / "got").out
    assert digests(tmp_path / "got/a") == digests(tmp_path / "one/a")
    head = "--revision", "main", "--output", tmp_path / "head"
    assert "holds an unfinished release" in cli("download", REPO, *head).err
    hub.faults.clear()
    assert publish(*two).code == 0
    assert whole(repo.files("two"))


def test_an_abandoned_release_leaves_nothing_in_the_next(repo, publish, own, hub, small_commits):
    fail_after(hub, 2)
    assert publish(*own("one", ["a", "b"])).code == 1
    hub.faults.clear()
    assert publish(*own("two", ["a"], size=21)).code == 0
    assert whole(repo.files("two"))


def test_each_commit_has_its_own_attempts(repo, publish, hub, small_commits):
    for effect in 500, "lose", 429:
        hub.faults += Fault("/commit/", "drop"), Fault("/commit/", effect), Fault("/commit/", None)
    assert "11 files uploaded" in publish().out
    assert (len(repo.commits), repo.tags) == (5, {"v1": repo.head})


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {"RateLimit": '"api";r=0;t=30'}, 31),
        (429, {"RateLimit": '"api";r=0;t=300'}, 301),
        (429, {"RateLimit": '"api";r=7;t=30'}, 0),
        (429, {"RateLimit": '"api";r=7;t=30', "Retry-After": "12"}, 12),
        (503, {"RateLimit": '"api";r=0;t=30'}, 0),
        (503, {"Retry-After": formatdate(1_000_090, usegmt=True)}, 90),
    ],
)
def test_we_wait_as_long_as_the_hub_asks(publish, hub, monkeypatch, status, headers, seconds):
    slept = []
    clock = SimpleNamespace(sleep=slept.append, time=lambda: 1_000_000)
    monkeypatch.setattr("synthworld_assets.exports.hub.time", clock)
    hub.faults += [Fault(each, status, 1, headers) for each in ("/refs", "/commit/", "/tag/")]
    assert (publish().code, slept) == (0, [seconds] * 3)


def test_a_download_outlasts_a_rate_limit(publish, hub, cli, tmp_path):
    publish()
    hub.faults.append(Fault("HEAD .*numbers.jsonl", 429, 1, {"RateLimit": '"resolvers";r=0;t=0'}))
    start = time.monotonic()
    assert cli("download", REPO, "--output", tmp_path / "got").code == 0
    assert time.monotonic() - start >= 1


def test_a_gated_repository_speaks_for_itself(repo, publish, hub, cli, monkeypatch, tmp_path):
    publish()
    repo.private, repo.gate = False, "Your request to access it is awaiting a review."
    monkeypatch.setenv("HF_TOKEN", "hf_Stranger")
    said = f"{REPO}: is gated: {repo.gate}"
    assert said in cli("download", REPO, "--output", tmp_path / "got").err
    hub.faults.append(Fault("/refs", 403, 99, {"X-Error-Code": "GatedRepo"}))
    assert "is gated" in publish("--dry-run").err


def test_a_keyed_packages_answers_become_public_only_on_request(repo, publish, own):
    blind = own("blind", ["a"], key=b"k" * 32)
    repo.private = False
    assert "is public, and the release has the answers of the keyed a" in publish(*blind).err
    assert len(repo.commits) == 1
    assert publish(*blind, "--public").code == 0
    repo.private = True
    assert publish(*blind[:2], "--tag", "private").code == 0


def test_a_tag_that_lost_its_manifest_fails_the_nightly_check(repo, publish, cli, lock):
    publish()
    files = {name: data for name, data in repo.files().items() if name != "manifest.json"}
    repo.tags["v2"] = repo.commit(files)
    refused = cli("reproduce", "--lock", lock, "--family", "parity", "--repo", REPO)
    assert (refused.code, "at v2: holds packages, but no" in refused.err) == (1, True)


def test_a_release_of_the_first_version_is_downloaded_and_published_over(
    repo, publish, cli, tmp_path
):
    with tarfile.open(ROOT / "tests/fixtures/0.1.0.tar.xz") as archive:
        stored = (each for each in archive if each.name.startswith("./release/"))
        archive.extractall(tmp_path, stored, filter="data")
    old = {
        name: (tmp_path / "release" / name).read_bytes() for name in digests(tmp_path / "release")
    }
    repo.tags[tag := json.loads(old["manifest.json"])["tag"]] = repo.commit(old)
    assert "0 files uploaded" in publish("--release", tmp_path / "release").out
    assert publish("--tag", "next").code == 0
    assert whole(repo.files("next"))
    assert cli("download", REPO, "--revision", tag, "--output", tmp_path / "got").code == 0
    assert digests(tmp_path / "got") == digests(tmp_path / "release/packages")
