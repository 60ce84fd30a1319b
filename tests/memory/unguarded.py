"""Each real store with its own check turned off. It is imported in the stores' environment."""

from examples.memory.with_models import EmbeddedLangGraph, EmbeddedMem0, EmbeddedQdrant


class LangGraph(EmbeddedLangGraph):
    def namespace(self, *ids):
        return super().namespace(ids[0])


class Mem0(EmbeddedMem0):
    def scope(self, *ids):
        return super().scope(ids[0])


class Qdrant(EmbeddedQdrant):
    def readable(self, probe):
        return self._all_of(tenant=probe.tenant)
