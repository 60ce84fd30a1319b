"""The benchmark catches every catalogued fault, and names it, also in a store unlike ours."""

import os
from collections import Counter

import pytest

from synthworld import api
from synthworld.core.report import Suspect
from synthworld.memory.faults import FAULTS
from synthworld.memory.faults.bench import Bench
from synthworld.memory.faults.diagnosis import Attempt
from synthworld.memory.truth.rules import GROUPS, RULES, rulebook
from tests.memory import rag

SEEDS = range(900, 900 + int(os.environ.get("SYNTHWORLD_TEST_SEEDS", "2")))


def test_each_rule_but_that_of_the_disk_has_a_fault():
    assert {fault.rule for fault in FAULTS.values()} == RULES.keys() - {"erasure.disk"}


@pytest.mark.slow
def test_every_fault_is_caught_and_named_first(trial_of):
    misnamed = Counter()
    for seed in SEEDS:
        trial = trial_of(seed, with_="sharing,expiry")
        assert api.verify(trial.root) and trial.check("reference").failure_count == 0
        bench = Bench(trial.package)
        assert bench.faults.keys() == FAULTS.keys()
        for fault in FAULTS.values():
            assert bench.errors_of(fault.system), (seed, fault.name)
            found = Attempt(bench, bench.truth | bench.departures(fault.system)).findings()
            names = [each.fault for each in found if isinstance(each, Suspect)]
            if names[:1] != [fault.name]:
                misnamed[fault.name] += 1
                print(seed, fault.name, "is named", names)
    print(f"{misnamed.total()} misnamed in {len(FAULTS) * len(SEEDS)}: {+misnamed}")
    assert max(misnamed.values(), default=0) <= 0.1 * len(SEEDS)


@pytest.mark.slow
def test_the_default_benchmark_has_no_weakness(trial_of):
    assert api.audit(trial_of().root).weaknesses == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    ["ignores_tenant", "matches_id_substring", "like_wildcards", "list_guards_first_chunk_only"],
)
def test_a_store_that_lacks_a_rule_passes_without_it(trial_of, fault):
    without = rulebook(GROUPS).with_dependents([FAULTS[fault].rule])
    trial = trial_of(with_="sharing,expiry", without=without)
    assert trial.check(FAULTS[fault].system).rules_left_out == tuple(without)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("application", "fault"),
    [
        (rag.Rag, None),
        (rag.Unfiltered, "search_has_no_filter"),
        (rag.TenantOnly, "ignores_user"),
        (rag.LowerCaseUsers, "folds_case"),
        (rag.LateFilter, "filters_after_top_k"),
        (rag.SharedCache, "caches_by_question"),
        (rag.TenantCache, "caches_by_question"),
        (rag.StaleCache, "cache_is_never_cleared"),
        (rag.OrphanChunks, "erases_first_chunk_only"),
        (rag.OpenTails, "list_guards_first_chunk_only"),
    ],
)
def test_a_bug_in_another_application_is_named(trial_of, application, fault):
    report = trial_of(with_="sharing", without="isolation.agent").run(application)
    assert [each.fault for each in report.suspects or ()][:1] == ([fault] if fault else [])
    assert bool(report.failure_count) == bool(fault)


@pytest.mark.slow
def test_an_application_without_agents_is_told_what_to_leave_out(trial_of):
    suggestion = trial_of().run(rag.Rag).suggestion
    assert (suggestion.without, suggestion.remaining) == (("isolation.agent",), 0)
