from pathlib import Path
from tempfile import mkdtemp

import pytest

from synthworld import api
from synthworld.memory.truth.rules import rulebook
from synthworld.systems.fixture import Trial


@pytest.fixture(scope="session")
def trial_of(tmp_path_factory):
    """The benchmark with these settings, built once."""
    folder, built = tmp_path_factory.mktemp("memory"), {}

    def get(seed=1, **settings):
        settings = {name.rstrip("_"): value for name, value in settings.items()}
        if (key := repr((seed, settings))) not in built:
            request = api.Request(seed, settings=settings)
            package = api.build("memory", folder / str(len(built)), request)
            built[key] = Trial(package, lambda: Path(mkdtemp(dir=folder)))
        return built[key]

    return get


@pytest.fixture(scope="session")
def whole(trial_of):
    return trial_of(with_="sharing,expiry")


@pytest.fixture(scope="session")
def small(trial_of):
    """Users are kept apart, and notes and users are erased."""
    kept = "isolation.user", "erasure.note", "erasure.user", "erasure.spares", "erasure.disk"
    return trial_of(without=[name for name in rulebook(()).texts if name not in kept])
