"""Writing is all or nothing, and never overwrites."""

import errno
import os
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from synthworld import api
from synthworld.core.errors import SynthWorldError
from synthworld.core.outputs import new_directory, new_file, replace_file, write_new

BUILD = [sys.executable, "-m", "synthworld", "build", "agentic", "--tier", "smoke", "--output"]


@pytest.mark.parametrize(
    "make", [lambda p: p.mkdir(), lambda p: p.touch(), lambda p: p.symlink_to("x")]
)
@pytest.mark.parametrize("writer", [new_directory, new_file])
def test_whatever_exists_is_refused(tmp_path, make, writer):
    make(tmp_path / "out")
    with pytest.raises(SynthWorldError, match="already exists"), writer(tmp_path / "out"):
        pytest.fail("the work started")


def test_the_same_bytes_are_no_error_when_asked(tmp_path):
    write_new(tmp_path / "file", b"one")
    write_new(tmp_path / "file", b"one", same_ok=True)
    with pytest.raises(SynthWorldError, match="other contents"):
        write_new(tmp_path / "file", b"two", same_ok=True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"one"]


def test_an_error_leaves_nothing_and_names_the_target(tmp_path):
    with pytest.raises(OSError) as caught, new_directory(tmp_path / "out") as staging:
        (staging / "half").write_text("written")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert caught.value.filename == str(tmp_path / "out")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("step", ["rename", "hardlink_to"])
@pytest.mark.parametrize("beaten", [True, False])
def test_a_failed_last_step_is_told_from_a_lost_race(tmp_path, monkeypatch, step, beaten):
    target = tmp_path / "out"

    def fail(*_):
        if beaten:
            target.write_text("the other writer's")
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(type(target), step, fail)
    writer = new_directory if step == "rename" else new_file
    with pytest.raises(SynthWorldError if beaten else PermissionError), writer(target):
        pass
    assert len(list(tmp_path.iterdir())) == beaten


@pytest.mark.parametrize("directory", [True, False])
def test_of_two_writers_one_wins_whole(tmp_path, directory):
    together, target = Barrier(2), tmp_path / "out"

    def write(text):
        with (new_directory if directory else new_file)(target) as out:
            (out / "file").write_text(text) if directory else out.write(text.encode())
            together.wait()
        return text

    with ThreadPoolExecutor() as pool:
        futures = [pool.submit(write, text) for text in ("one", "two")]
    [winner] = [future.result() for future in futures if not future.exception()]
    assert (target / "file" if directory else target).read_text() == winner
    assert list(tmp_path.iterdir()) == [target]


def test_a_killed_writers_remains_go_at_the_next_write(tmp_path):
    code = (
        "import os, pathlib, sys; from synthworld.core.outputs import new_directory\n"
        "with new_directory(pathlib.Path(sys.argv[1])): os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "out"], check=False)
    assert [path.suffix for path in tmp_path.iterdir()] == [".partial"]
    write_new(tmp_path / "out", b"")
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]


def test_running_out_of_room_leaves_nothing(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # it would be cut short
    done = subprocess.run(
        [*BUILD, tmp_path / "out"], preexec_fn=limit, env=variables, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: {tmp_path / 'out'}: File too large\n")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_nothing(tmp_path, stop):
    process = subprocess.Popen(
        [*BUILD, tmp_path / "out", "--tier", "stress", "--workers", "2"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not any(tmp_path.glob("*/public/*.jsonl")):
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(stop)
    assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_200_kills_leave_the_output_whole_or_absent(tmp_path):
    """A forked child has nothing left to import, so the kills land in the writing."""
    code = """
import os, random, signal, sys, time
from pathlib import Path
from synthworld import api
from synthworld.systems.run import run_system
root, chance = Path(sys.argv[1]), random.Random(1)
def work(folder):
    api.build("agentic", folder / "package", api.Request(tier="standard"))
    run_system("reference", folder / "package", folder / "trace.jsonl")
work(root / "warm")
start = time.monotonic()
work(root / "whole")
span = time.monotonic() - start
for number in range(200):
    if (child := os.fork()) == 0:
        work(root / str(number))
        os._exit(0)
    time.sleep(chance.uniform(0, 2 * span))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
"""
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
    whole = api.verify(tmp_path / "whole/package").checksums
    folders = [tmp_path / str(number) for number in range(200)]
    assert any(any(folder.glob(".*.partial")) for folder in folders)
    for folder in folders:
        if (folder / "trace.jsonl").exists():
            assert (folder / "trace.jsonl").read_bytes() == (
                tmp_path / "whole/trace.jsonl"
            ).read_bytes()
        again = api.build("agentic", folder / "package", api.Request(tier="standard"), same_ok=True)
        assert again.checksums == whole
        assert not any(folder.glob(".package.*"))


@pytest.mark.parametrize("place", ["public/trace", "public/scenarios/a/b", "evaluator/x", "page"])
def test_nothing_is_written_inside_a_package(tmp_path, place):
    api.build("agentic", tmp_path / "package", api.Request(tier="smoke"))
    with pytest.raises(SynthWorldError, match="is inside the package"):
        write_new(tmp_path / "package" / place, b"answers")
    assert api.verify(tmp_path / "package")


@pytest.mark.parametrize("tier", ["smoke", "asteria"])
@pytest.mark.parametrize("side", ["public", "evaluator"])
def test_nor_inside_a_tree_that_was_renamed(tmp_path, tier, side):
    api.build("agentic", tmp_path / "package", api.Request(tier=tier))
    tree = (tmp_path / "package" / side).rename(tmp_path / "renamed")
    with pytest.raises(SynthWorldError, match="is inside the package"):
        write_new(tree / "folder/trace", b"answers")


def test_a_replaced_file_is_old_or_new(tmp_path):
    for data in b"old", b"new":
        replace_file(tmp_path / "file", data)
    with pytest.raises(TypeError):
        replace_file(tmp_path / "file", None)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_an_interrupt_while_tidying_still_tidies(tmp_path, monkeypatch):
    def interrupt(*_, **__):
        monkeypatch.undo()
        raise KeyboardInterrupt

    monkeypatch.setattr(type(tmp_path), "unlink", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_new(tmp_path / "out", b"whole")
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]


def test_a_websites_public_folder_is_no_package(tmp_path):
    write_new(tmp_path / "public/manifest.json", b"{}")
    write_new(tmp_path / "public/report.html", b"page")
    with pytest.raises(SynthWorldError, match=r"report\.html: is not a folder"):
        write_new(tmp_path / "public/report.html/x", b"")


@pytest.mark.parametrize("name", ["manifest.json", "checksums.json"])
@pytest.mark.parametrize(
    "content",
    [
        b'{"name": "app", "visibility": "public", "artifacts": []}',
        b'{"build": {"artifact_set_digest": "1", "visibility": "evaluator"}}',
        b'[{"visibility": "public"}]',
        b'"visibility": "public" \xff',
    ],
)
def test_another_programs_manifest_makes_no_package(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    api.build("agentic", tmp_path / "below/package", api.Request(tier="smoke"))
    assert api.verify(tmp_path / "below/package")
