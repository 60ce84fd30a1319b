from contextlib import contextmanager

import dagster as dg
import pytest

from tests.lineage.support import toy  # noqa: F401


@pytest.fixture(autouse=True)
def _own_history(monkeypatch):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)


@pytest.fixture
def no_history(monkeypatch):
    """`materialize` keeps its runs in memory, which is much quicker than a new history on disk."""

    @contextmanager
    def opened(output, *partitions):
        with dg.DagsterInstance.ephemeral() as history:
            history.add_dynamic_partitions("benchmark", list(partitions))
            yield history

    monkeypatch.setattr("synthworld_assets.instance.opened", opened)
