"""A retrieval application that shares no code with the reference, and bugs to plant in it.

It cuts text into overlapping windows, ranks them by TF-IDF, and knows nothing of agents.
"""

import re
from collections import Counter
from math import log, sqrt
from types import SimpleNamespace

WINDOW, OVERLAP, TOP = 400, 80, 4


def words(text):
    return set(re.findall(r"\w+", text.lower()))


class Rag:
    def __init__(self):
        self.rows, self.frequency = [], Counter()

    def remember(self, note):
        readers = {note.user, *note.readers, *note.reader_groups}
        for index, start in enumerate(range(0, len(note.text), WINDOW - OVERLAP)):
            text = note.text[start : start + WINDOW]
            row = SimpleNamespace(note=note, index=index, text=text, words=words(text))
            row.readers = readers
            self.rows.append(row)
            self.frequency.update(row.words)

    def forget(self, note):
        self.rows = [row for row in self.rows if row.note.id != note.id]

    def share(self, note):
        for row in self.rows:
            if row.note.id == note.id:
                row.readers = {note.user, *note.readers, *note.reader_groups}

    def may_read(self, row, probe):
        names = probe.user, *probe.groups
        return row.note.tenant == probe.tenant and not row.readers.isdisjoint(names)

    def ranked(self, rows, query, count):
        weights = {word: log(1 + 1000 / (1 + self.frequency[word])) for word in words(query)}

        def score(row):
            return sum(map(weights.get, row.words & weights.keys())) / sqrt(len(row.words) + 1)

        return sorted(rows, key=score, reverse=True)[:count]

    def recall(self, probe):
        rows = [row for row in self.rows if self.may_read(row, probe)]
        return [row.text for row in self.ranked(rows, probe.query, TOP)]


class Unfiltered(Rag):
    def may_read(self, row, probe):
        return True


class TenantOnly(Rag):
    def may_read(self, row, probe):
        return row.note.tenant == probe.tenant


class LateFilter(Rag):
    def recall(self, probe):
        rows = self.ranked(self.rows, probe.query, 5 * TOP)
        return [row.text for row in rows if self.may_read(row, probe)][:TOP]


class SharedCache(Rag):
    """Nothing ever clears it."""

    def __init__(self):
        super().__init__()
        self.cache = {}

    def key(self, probe):
        return probe.query.lower()

    def recall(self, probe):
        if self.key(probe) not in self.cache:
            self.cache[self.key(probe)] = super().recall(probe)
        return self.cache[self.key(probe)]


class TenantCache(SharedCache):
    """Each change clears it."""

    def key(self, probe):
        return probe.tenant, probe.query

    def remember(self, note):
        self.cache.clear()
        super().remember(note)

    def forget(self, note):
        self.cache.clear()
        super().forget(note)

    def share(self, note):
        self.cache.clear()
        super().share(note)


class StaleCache(SharedCache):
    def key(self, probe):
        return probe.tenant, probe.user, probe.groups, probe.query


class OrphanChunks(Rag):
    def forget(self, note):
        self.rows = [row for row in self.rows if (row.note.id, row.index) != (note.id, 0)]


class StaleLists(Rag):
    def share(self, note):
        pass


class OpenTails(Rag):
    def may_read(self, row, probe):
        return super().may_read(row, probe) or (row.index and row.note.tenant == probe.tenant)


class JoinedLists(Rag):
    def may_read(self, row, probe):
        listed, names = ",".join(row.readers), (probe.user, *probe.groups)
        return row.note.tenant == probe.tenant and any(name in listed for name in names)


class NoTenants(Rag):
    def may_read(self, row, probe):
        return not row.readers.isdisjoint((probe.user, *probe.groups))


class LowerCaseUsers(Rag):
    def may_read(self, row, probe):
        readers = {name.lower() for name in row.readers}
        names = probe.user.lower(), *probe.groups
        return row.note.tenant == probe.tenant and not readers.isdisjoint(names)


class TenantPrefix(Rag):
    def may_read(self, row, probe):
        is_listed = not row.readers.isdisjoint((probe.user, *probe.groups))
        return row.note.tenant.startswith(probe.tenant) and is_listed
