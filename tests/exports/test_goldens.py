import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from synthworld.core.outputs import digests
from synthworld_assets import exports
from tests.lineage.support import ROOT, environment
from tests.support import missing, program


def shifted(config, streams, writer):
    """The outside family's generator, altered in its fourth number."""
    from synthworld_toy import Number, solve

    draws = streams.draws("numbers")
    rows = [Number(id=f"n-{n}", value=draws.below(1000) + 2 * (n == 3)) for n in range(config.size)]
    writer.public.write_rows("numbers.jsonl", rows)
    writer.evaluator.write_rows("answers.jsonl", solve(rows))


@pytest.fixture
def run(cli, lock):
    return lambda command, *flags: cli(command, "--lock", lock, "--family", "parity", *flags)


def test_an_altered_generator_is_named_and_cannot_be_frozen_or_exported(run, toy, lock, tmp_path):
    assert run("reproduce").out.split() == ["parity-small", "reproduced"]
    before = lock.read_bytes()
    toy(generate=shifted)
    for refused in run("reproduce"), run("freeze"), run("export", "--output", tmp_path / "out"):
        assert refused.code == 1
        assert "public/numbers.jsonl differs" in refused.err
        assert "record 4 of the table public/numbers" in refused.err
    assert lock.read_bytes() == before
    assert not (tmp_path / "out").exists()


def test_a_new_version_is_frozen_beside_the_old_one(run, toy, lock):
    assert "frozen already" in run("freeze").out
    toy(generate=shifted, version="1.1.0")
    assert "run `synthworld freeze`" in run("reproduce").err
    assert run("freeze").code == run("reproduce").code == 0
    held = json.loads(lock.read_text())
    versions = [(each["generator_version"], each["retired"]) for each in held["goldens"]]
    assert (held["release"], versions) == (2, [("1.0.0", True), ("1.1.0", False)])
    assert [each["release"] for each in held["goldens"]] == [1, 2]

    toy(version="1.0.0")
    assert "was retired" in run("freeze").err


def test_a_golden_that_was_dropped_fails_until_it_is_retired(run, toy):
    toy(goldens={"parity-other": {"size": 3}})
    said = run("reproduce")
    assert "not in the lock" in said.out
    assert "parity-small: is in the lock, but no family has it" in said.err
    assert run("freeze").out.startswith("Retired parity-small 1.0.0\nFroze parity-other 1.0.0")


def test_a_family_named_twice_is_frozen_once(toy, cli, tmp_path):
    cli("freeze", "--lock", tmp_path / "lock.json", "--family", "parity", "--family", "parity")
    assert len(exports.read_lock(tmp_path / "lock.json").goldens) == 1


def test_the_committed_lock_holds_every_golden(reproduced):
    verdicts = {each.name: each.verdict for each in reproduced}
    assert {name: verdict for name, verdict in verdicts.items() if verdict != "reproduced"} == {}
    assert {"asteria", "smoke", "standard", "longitudinal", "adversarial"} <= verdicts.keys()


def another_python():
    """Debian's, pyenv's or uv's, whichever is here."""
    uv = Path(sys.executable).with_name("uv")
    for minor in sorted({11, 12, 13, 14} - {sys.version_info.minor}, reverse=True):
        pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
        for python in [*pyenv.glob(f"3.{minor}.*/bin/python"), shutil.which(f"python3.{minor}")]:
            if python and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
                return uv, python
    return missing("a second version of Python")


def locale(folder, name):
    """Builds a locale, and gives the variables that select it."""
    language, encoding = name.split(".")
    if not Path("/usr/share/i18n/locales", language).exists():
        missing("the package locales")
    subprocess.run(
        [program("localedef"), "-i", language, "-f", encoding, folder / name], check=True
    )
    return {"LOCPATH": folder, "LC_ALL": name}


@pytest.mark.slow
def test_a_latin_1_locale_exports_the_same_bytes_to_a_folder_with_an_accent(cli, tmp_path):
    cli("build", "core-world", "--output", tmp_path / "people")
    export = "export", "--package", tmp_path / "people", "--output"
    assert cli(*export, tmp_path / "plain").code == 0
    accented = tmp_path / os.fsdecode("müller".encode("latin-1"))
    command = [sys.executable, "-m", "synthworld", *export, accented]
    variables = environment(**locale(tmp_path, "de_DE.ISO-8859-1"))
    assert b"m\xfcller" in subprocess.check_output(command, env=variables)
    assert digests(accented) == digests(tmp_path / "plain")


@pytest.mark.slow
def test_goldens_reproduce_on_another_python_hash_seed_time_zone_and_locale(tmp_path):
    exports.freeze(lock := tmp_path / "lock.json")
    uv, python = another_python()
    subprocess.run([uv, "venv", "-q", "--python", python, tmp_path / "venv"], check=True)
    other = tmp_path / "venv/bin/python"
    install = [uv, "pip", "install", "-q", "--python", other, "-c", ROOT / "constraints.txt", ROOT]
    subprocess.run(install, check=True)
    for interpreter, variables in {
        other: {"PYTHONHASHSEED": 1, "TZ": "NPT-5:45", **locale(tmp_path, "tr_TR.UTF-8")},
        sys.executable: {"PYTHONHASHSEED": 2, "TZ": "HST10", "LC_ALL": "POSIX", "PYTHONUTF8": 0},
    }.items():
        command = [interpreter, "-m", "synthworld", "reproduce", "--lock", lock]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment(**variables), capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        assert done.stdout.count("reproduced") == len(exports.read_lock(lock).goldens)
