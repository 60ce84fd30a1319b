from pathlib import Path
from tempfile import mkdtemp

import pytest

from synthworld import api
from synthworld.systems.fixture import Trial


@pytest.fixture(scope="session")
def trial_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wallet")

    def build(seed=3, size=1, **settings):
        request = api.Request(seed, size=size, settings=settings)
        package = api.build("wallet", Path(mkdtemp(dir=folder), "package"), request)
        return Trial(package, lambda: Path(mkdtemp(dir=folder)))

    return build


@pytest.fixture(scope="session")
def trial(trial_of):
    """One round."""
    return trial_of()
