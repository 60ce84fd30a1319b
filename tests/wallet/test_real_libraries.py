"""The libraries that `.ci/install-wallet.sh` installs, and the bytes under other dependencies."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from examples.wallet import libraries
from synthworld.core.errors import SynthWorldError

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
DISAGREEMENTS = {
    "sd-jwt": {
        *("format.compact", "digest.top-level", "digest.list", "digest.placeholder"),
        *("digest.unique", "disclosure.base64url", "disclosure.shape", "disclosure.strings"),
        *("disclosure.reserved", "disclosure.referenced", "binding.type", "binding.nonce"),
        *("binding.audience", "binding.hash", "support.eddsa", "support.hashes"),
    },
    "sd-jwt-vc": {
        *("issuer.critical", "type.plain-claims", "claims.built-in-names", "support.other-types")
    },
    "dcql": {"dcql.current"},
}
"""docs/wallet-rules.md traces each to its clause."""


@pytest.fixture(scope="module")
def installed():
    if not os.environ.get("CI") and not libraries.PYTHON.exists():
        pytest.skip("run .ci/install-wallet.sh")


@pytest.mark.parametrize("name", DISAGREEMENTS)
def test_a_library_disagrees_only_where_the_manual_says(installed, trial, name):
    report = trial.run(name, **libraries.CURRENT[name])
    own = [each for each in report.failures if each.kind != "left_to_caller"]
    assert {each.rule for each in own} == DISAGREEMENTS[name]
    assert {each.field for each in own} == {"decision"}
    traced = (ROOT / "docs/wallet-rules.md").read_text(encoding="utf-8").partition("## Real")[2]
    assert [rule for rule in DISAGREEMENTS[name] if f"`{rule}`" not in traced] == []


def test_a_crash_of_a_library_is_no_rejection(installed, trial):
    report = trial.run("sd-jwt", **libraries.CURRENT["sd-jwt"])
    crashes = [each for each in report.failures if "It crashed" in each.why]
    assert crashes and {each.observed for each in crashes} == {None}


@pytest.mark.parametrize(
    ("name", "folder", "file", "check", "rule"),
    [
        (
            "sd-jwt",
            "python/lib/python3.11/site-packages/sd_jwt",
            "verifier.py",
            'key_binding_jwt_payload["nonce"] != expected_nonce',
            "binding.nonce",
        ),
        (
            "sd-jwt-vc",
            "node-current/node_modules/@sd-jwt",
            "core/dist/index.cjs",
            "this.payload.nonce !== values.nonce",
            "binding.nonce",
        ),
        (
            "dcql",
            "node-current/node_modules/dcql",
            "dist/index.mjs",
            "credentialQuery.require_cryptographic_holder_binding",
            "dcql.binding",
        ),
    ],
)
def test_the_score_falls_when_a_librarys_own_check_is_off(
    installed, trial, tmp_path, name, folder, file, check, rule
):
    source, copy = libraries.INSTALLED / folder, tmp_path / "node_modules"
    changed = shutil.copytree(source, copy / source.name) / file
    for other in set(source.parent.iterdir()) - {source}:
        (copy / other.name).symlink_to(other)
    text = changed.read_text(encoding="utf-8")
    changed.write_text(text.replace(check, "0"), encoding="utf-8")
    interpreter = libraries.CURRENT[name]["command"][-1]
    paths = f"PYTHONPATH={copy}", f"NODE_PATH={copy}"
    report = trial.run(name, command=("env", *paths, interpreter))
    assert any(each.rule == rule and each.observed == "allow" for each in report.failures)


def test_a_library_that_is_missing_is_named_with_the_remedy(trial):
    with pytest.raises(SynthWorldError, match=r"(?s)cannot load sd-jwt.*pip install sd-jwt"):
        trial.run("sd-jwt", command=(sys.executable, "-S"))


def test_the_lowest_cryptography_gives_the_same_bytes(trial, tmp_path):
    uv = Path(sys.executable).with_name("uv")
    lowest = "--target", tmp_path / "lowest", "--no-deps", "cryptography==45.0.1"
    subprocess.run([uv, "pip", "install", "-q", "--python", sys.executable, *lowest], check=True)
    script = (
        "import cryptography; from synthworld import api; "
        "package = api.build('wallet', 'again', api.Request(3, size=1)); "
        "print(cryptography.__version__, package.public.digest, package.evaluator.digest)"
    )
    variables = os.environ | {"PYTHONPATH": str(tmp_path / "lowest")}
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=variables)
    assert said.decode().split() == ["45.0.1", *dict(trial.package.checksums).values()]
