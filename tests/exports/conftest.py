import logging

import pytest

from synthworld_assets import exports
from tests.exports import loopback
from tests.exports.standin import REPO, TOKEN, StandIn
from tests.lineage.support import toy  # noqa: F401


@pytest.fixture(scope="session")
def reproduced(tmp_path_factory):
    """Every golden, built once and compared with the committed lock. Tests only read them."""
    return exports.reproduce(tmp_path_factory.mktemp("goldens"), exports.read_lock())


@pytest.fixture(scope="session")
def golden_packages(reproduced):
    return {each.name: each.package for each in reproduced if each.package}


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A stand-in that the real client talks to, with no waits and no megabytes of software."""
    server = StandIn()
    for name, value in server.variables(tmp_path / "hf").items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
    loopback.read_hub_settings(monkeypatch.setattr)
    monkeypatch.setattr("synthworld_assets.exports.hub.WAITS", (0, 0, 0))
    monkeypatch.setattr(logging.getLogger("huggingface_hub"), "handlers", [])
    monkeypatch.setattr("synthworld_assets.exports.release.wheel", lambda: b"quick to upload")
    loopback.confine(monkeypatch.setattr)
    yield server
    server.shutdown()
    server.server_close()
    assert not loopback.strays


@pytest.fixture
def lock(toy, tmp_path):  # noqa: F811
    """A lock that holds the outside family's golden."""
    exports.freeze(path := tmp_path / "lock.json", ["parity"])
    return path


@pytest.fixture
def publish(cli, hub, lock):
    def run(*flags):
        goldens = () if "--release" in flags else ("--family", "parity")
        done = cli("publish", "--repo", REPO, "--lock", lock, *goldens, *flags)
        assert TOKEN not in done.out + done.err
        assert "Traceback" not in done.err
        return done

    return run


@pytest.fixture
def next_version(toy, cli, lock):  # noqa: F811
    def freeze():
        toy(version="2.0.0", goldens={"parity-small": {"size": 21}})
        assert cli("freeze", "--lock", lock, "--family", "parity").code == 0

    return freeze
