"""Canonical bytes, randomness, settings files, reports, workers and progress."""

import hashlib
import json
import os
import queue
import signal
import sys
import uuid
from collections import Counter
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import Field, create_model
from scipy.stats import binomtest

from synthworld.core import inputs, parallel, progress, repeats, yaml_input
from synthworld.core.canonical import canonical, files_sha256, set_digest, sha256
from synthworld.core.draws import Draws, Streams
from synthworld.core.errors import SynthWorldError
from synthworld.core.parallel import ordered_map
from synthworld.core.report import Audit, FaultResult, Metric, Shortcut, wilson
from synthworld.core.text import audit_text, printable
from tests.damage import BOMB

DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@given(DOCUMENTS)
def test_canonical_bytes_are_sorted_compact_utf8(document):
    text = json.dumps(document, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert canonical(document) == text.encode() + b"\n"


def test_only_data_has_canonical_bytes():
    with pytest.raises(TypeError):
        canonical(object())


def test_a_set_digest_feeds_sorted_paths_and_raw_digests():
    expected = hashlib.sha256(b"a\0" + b"\x11" * 32 + b"b/c\0" + b"\x22" * 32).hexdigest()
    assert set_digest({"b/c": "22" * 32, "a": "11" * 32}) == expected


def test_draws_are_shake_in_counter_mode():
    draws = Draws(b"secret")
    words = [draws.word() for _ in range(513)]
    for index, block in (0, b"secretword0"), (512, b"secretword1"):
        assert words[index] == int.from_bytes(hashlib.shake_256(block).digest(4), "little")


def test_streams_differ_by_purpose_shard_and_key():
    roots = Streams.of(1), Streams.of(2), Streams.of(1, key=b"k")
    ids = [root.draws(*name).uuid() for root in roots for name in (["a"], ["b"], ["a", 0], ["a0"])]
    assert len(set(ids)) == len(ids)
    assert {uuid.UUID(id).version for id in ids} == {4}
    assert "secret" not in repr(roots[2])


def test_draws_are_even():
    draws = Draws(b"")
    for draw, outcomes in (
        (lambda: tuple(draws.shuffled("abc")), 6),
        (lambda: draws.between(3, 6), 4),
        (lambda: draws.weighted("abc", [2, 2, 4]), 2),
        (lambda: draws.chance(0.5), 2),
    ):
        counts = Counter(draw() for _ in range(1000 * outcomes))
        assert len(counts) == outcomes
        assert all(880 < count < 1120 for count in counts.values())


@given(st.integers(1, 5000), st.floats(0, 1))
def test_wilson_intervals_agree_with_scipy(trials, share):
    successes = round(trials * share)
    expected = binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson(successes, trials) == pytest.approx(tuple(expected), abs=1e-6)


def test_null_and_unreported_are_not_zero():
    assert Metric.proportion("m", 0, 4, reported=4).shown == "0.0000"
    assert Metric.proportion("m", 0, 4, reported=0).shown == "not reported"
    assert Metric.proportion("m", 0, 4, reported=0).interval is None
    assert Metric.proportion("m", 0, 4, reported=1).interval == wilson(0, 4)
    assert Metric.proportion("m", 0, 0).shown == "undefined"


def test_an_audit_names_its_weaknesses():
    faults = [
        FaultResult(fault=f"f{n}", rule="r", description="", wrong=n, caught=n > 0) for n in (0, 1)
    ]
    tricks = [
        Shortcut(name=name, score=score, limit=0.6) for name, score in (("a", 0.6), ("b", 0.7))
    ]
    audit = Audit(family="toy", faults=faults, shortcuts=tricks)
    assert audit.weaknesses == ["misses the fault f0", "the shortcut b scores 0.700, over 0.600"]
    assert "Catches 1 of 2" in audit_text(audit)
    assert audit_text(Audit(family="toy", notes=["only"])) == "only"


def test_control_characters_cannot_drive_a_terminal():
    assert printable("é\x1b[2J\n") == "é\\x1b[2J\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '\ufeff{\r\n"seed": 1, "t": {"n": 2}}\r\n\r\n'),
        ("a.TOML", "\ufeffseed = 1\r\n[t]\r\nn = 2\r\n"),
        ("a.yml", "\ufeffseed: &one 1\r\nt:\r\n  <<: {n: 2}\r\n"),
    ],
)
def test_settings_as_windows_saves_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert inputs.read_settings(tmp_path / name) == {"seed": 1, "t": {"n": 2}}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.json", b'{"seed": 1, "seed": 2}', "duplicate key"),
        ("a.json", b'{\n"seed": "\xe9"}', "line 2: is not UTF-8"),
        ("a.json", b"[" * 100_000, "recursion limit"),
        ("a.json", b'{"seed": NaN}', "not valid JSON"),
        ("a.json", b"[]", "mapping"),
        ("a.json", b"\r\n", "is empty"),
        ("a.toml", b"", "is empty"),
        ("a.toml", b"seed = 1\nseed = 2\n", "line 2"),
        ("a.toml", b"a = " + b"[" * 100_000, "not valid TOML"),
        ("a.yaml", b"seed: 1\nseed: 2", "line 2: gives the key 'seed' twice"),
        ("a.yaml", b"[" * 99 + b"]" * 99, "nests deeper"),
        ("a.yaml", b"a:\n\tb: 1", "never tabs"),
        ("a.yaml", BOMB.encode(), "expands past"),
        ("a.yaml", b"a: &a [*a]", "expands past"),
        ("a.yaml", b"a: !!python/name:os.system", "not valid YAML"),
        ("a.yaml", b"a: !!int ten", "not valid YAML"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_ambiguous_or_unreadable_settings_name_their_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(SynthWorldError, match=cause):
        inputs.read_settings(tmp_path / name)


def test_a_list_is_not_called_short_because_its_item_is_wrong():
    some = tuple[int, ...], Field(min_length=1)
    model = create_model("Lists", a=some, b=some)
    with pytest.raises(SynthWorldError) as caught:
        inputs.validated(model, {"a": ["x"], "b": []}, "file")
    assert [line.split(":")[0].strip() for line in caught.value.cause.splitlines()] == ["a.0", "b"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[
            ("010", 10),
            ("-0100", -100),
            ("09", 9),
            ("1_000", 1000),
            ("0x10", 16),
            ("!!int 010", 10),
        ],
        *[("1e3", 1000.0), ("1e-3", 0.001), (".5", 0.5), ("True", True), ("~", None), ("'1'", "1")],
        *[(word, word) for word in ("no", "on", "1:30", "1:30.5", "0b11", "2026-01-02", "=", "1_")],
    ],
)
def test_yaml_settings_mean_what_they_say(tmp_path, text, value):
    (tmp_path / "settings.yaml").write_text(f"key: {text}")
    found = inputs.read_settings(tmp_path / "settings.yaml")["key"]
    assert (found, type(found)) == (value, type(value))


def test_untyped_yaml_keeps_text():
    assert yaml_input.parse_yaml("[no, 010, null]", "", typed=False) == ["no", "010", None]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(inputs.MAX_DOCUMENT_BYTES + 1)
    with pytest.raises(SynthWorldError, match="larger than the limit"):
        inputs.read_json(tmp_path / "huge.json")


def test_a_stream_is_read_only_up_to_the_limit(tmp_path):
    with pytest.raises(SynthWorldError, match="larger than the limit of 9 bytes"):
        inputs.read_text(Path("/dev/zero"), 9)
    (tmp_path / "text").write_text("a" * (2**21))
    assert len(inputs.read_text(tmp_path / "text", 2**21)) == 2**21


def test_workers_keep_the_order_and_report_a_death():
    assert list(ordered_map(str, range(20), 2)) == [str(number) for number in range(20)]
    with pytest.raises(SynthWorldError, match="worker process died"):
        list(ordered_map(os._exit, range(20), 2))


def test_workers_start_deaf_to_ctrl_c_and_their_parent_is_not():
    held = partial(signal.pthread_sigmask, signal.SIG_BLOCK)
    assert all(signal.SIGINT in mask for mask in ordered_map(held, [()] * 8, 2))
    assert signal.SIGINT not in held(())


def test_on_windows_workers_start_without_a_signal_mask(monkeypatch):
    monkeypatch.setattr(parallel, "sys", SimpleNamespace(platform="win32"))
    with parallel._ctrl_c_held():
        assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, ())


def test_a_worker_ends_with_its_parent(monkeypatch):
    ended = queue.Queue()
    monkeypatch.setattr(
        "multiprocessing.parent_process", lambda: SimpleNamespace(join=lambda: None)
    )
    monkeypatch.setattr(parallel, "os", SimpleNamespace(_exit=ended.put))
    monkeypatch.setattr(parallel, "signal", Mock())
    parallel._follow_parent()
    assert ended.get(timeout=10) == 1


@pytest.mark.parametrize(("quiet", "shown"), [(-1, True), (60, False)])
def test_progress_shows_on_a_terminal_once_work_is_long(monkeypatch, capsys, quiet, shown):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet)
    assert list(progress.track(range(5), "Counting", 5)) == [0, 1, 2, 3, 4]
    assert ("Counting" in capsys.readouterr().err) == shown


@pytest.mark.parametrize("total", [None, 5, lambda: 5])
def test_progress_knows_how_much_is_left(monkeypatch, capsys, total):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    list(progress.track(iter(range(5)) if total else range(5), "Counting", total))
    assert " 20%" in capsys.readouterr().err


@pytest.mark.parametrize("in_memory", [5, 1000])
@pytest.mark.parametrize("last", ["0", "new"])
def test_a_repeat_is_noticed_in_memory_and_on_disk(monkeypatch, in_memory, last):
    monkeypatch.setattr(repeats, "NAMES_IN_MEMORY", in_memory)
    with repeats.Repeats() as names:
        names.add(map(str, range(100)))
        names.add([last])
        assert names.suspected() == (last == "0")


def test_large_files_get_the_same_digests_in_threads(monkeypatch, tmp_path):
    monkeypatch.setattr("synthworld.core.canonical.THREADED_BYTES", 0)
    contents = {tmp_path / str(size): b"x" * size for size in (1, 3, 2)}
    for path, data in contents.items():
        path.write_bytes(data)
    assert files_sha256(contents) == {path: sha256(data) for path, data in contents.items()}
