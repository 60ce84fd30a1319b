"""Topologies are made by this suite: departments of 500 people, each with two nested groups,
a role hierarchy, a resource set and accounts for a tenth of its people. Each principal has three
access atoms. Both compilers read the same YAML file. SynthWorld 0.18 has no command that builds or
scores an authorization benchmark, so those rows stand alone; they use the derived sample policy,
and `evaluate` includes verifying the package and deriving its truth again. The last rows
fill each of 10,000 groups with ten people by a partial selector, which hashes its whole population.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.timing import OUT, Bench, Row, Timing, faster, scaling, within

DEPARTMENT = 500
SCOPE = {"tenant_key": "tenant", "organisation_key": "firm"}
ALL = {"kind": "all"}


def _share(denominator: int) -> dict:
    return {"kind": "fraction", "numerator": 1, "denominator": denominator}


def _department(key: str) -> Iterator[tuple[str, str, dict]]:
    """The section, list and row of everything in one department."""
    staff, leads, reader, writer = (f"{key}-{end}" for end in ("staff", "leads", "r", "w"))
    own, people = {"key": key, **SCOPE}, {"population_key": key}
    actions = ["read", "write", "approve"]
    plan, more, state = "blueprint", "iam_universe_extension", "directory_rbac_state"
    yield plan, "units", own | {"unit_kind": "department"}
    kind = {"population_kind": "employee", "count": DEPARTMENT}
    yield plan, "populations", own | kind | {"unit_key": key}
    kind = {"target_kind": "application", "instance_count": 1, "actions": actions}
    yield plan, "resource_sets", own | kind | {"owner_unit_key": key}
    for action in actions:
        rule = {"rule_key": f"{key}-{action}", "resource_set_key": key, "action": action}
        yield plan, "principal_access_atom_rules", rule | people | {"selector": ALL}
    kind = {"account_kind": "workforce", "accounts_per_selected_subject": 1}
    where = {"key": key, "resource_set_key": key, "selector": _share(10)}
    yield more, "account_allocations", where | people | kind
    rule = {"rule_key": key, "account_allocation_key": key, "action": "read"}
    yield more, "account_access_atom_rules", rule
    for group, role, action, share in (staff, reader, "read", 2), (leads, writer, "write", 3):
        yield plan, "groups", {"key": group, **SCOPE}
        yield plan, "roles", {"key": role, **SCOPE}
        rule = {"rule_key": group, "group_key": group, "selector": _share(share)}
        yield state, "memberships", rule | people
        yield state, "group_role_assignments", {"group_key": group, "role_key": role}
        yield state, "role_grants", {"role_key": role, "resource_set_key": key, "action": action}
    yield state, "role_grants", {"role_key": writer, "resource_set_key": key, "action": "approve"}
    yield state, "group_nesting", {"child_group_key": leads, "parent_group_key": staff}
    yield state, "role_hierarchy", {"senior_role_key": writer, "junior_role_key": reader}


class _Plain(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True  # 0.18 refuses aliases


def write_topology(path: Path, principals: int) -> Path:
    topology: dict = {
        "blueprint": {
            "blueprint_key": "benchmark",
            "id_namespace_salt": "ab" * 32,
            "tenants": [{"key": "tenant"}],
            "organisations": [{"key": "firm", "tenant_key": "tenant"}],
        }
    }
    for number in range(principals // DEPARTMENT):
        for section, name, row in _department(f"d{number}"):
            topology.setdefault(section, {}).setdefault(name, []).append(row)
    path.write_text(yaml.dump(topology, Dumper=_Plain), encoding="utf-8")
    return path


def write_many_groups(path: Path, groups: int, populations: int, members: int) -> Path:
    """The groups pick from the populations in turn. Every ten groups share a role."""
    topology = yaml.safe_load(write_topology(path, DEPARTMENT).read_text(encoding="utf-8"))
    plan, state = topology["blueprint"], topology["directory_rbac_state"]
    kind = {"population_kind": "employee", "count": members, "unit_key": "d0", **SCOPE}
    plan["populations"] += [{"key": f"p{number}", **kind} for number in range(populations)]
    plan["roles"] += [{"key": f"r{number}", **SCOPE} for number in range(groups // 10)]
    for number in range(groups):
        group, people = f"g{number}", {"population_key": f"p{number % populations}"}
        rule = {"rule_key": group, "group_key": group, "selector": {"kind": "count", "count": 10}}
        plan["groups"].append({"key": group, **SCOPE})
        state["memberships"].append(rule | people)
        state["group_role_assignments"].append({"group_key": group, "role_key": f"r{number // 10}"})
    path.write_text(json.dumps(topology), encoding="utf-8")
    return path


def _selectors(bench: Bench) -> Iterator[Row]:
    def built(groups: int, populations: int, members: int) -> Timing:
        topology = write_many_groups(bench.path(".json"), groups, populations, members)
        return bench.time(
            bench.ours, "build", "authorization", "--config", topology, "--output", OUT
        )

    job = "Build authorization: 10,000 groups"
    yield scaling(
        f"{job}, from one population of 4,000", built(10_000, 1, 4000), built(1000, 1, 4000)
    )
    yield scaling(f"{job}, from 40 populations of 100", built(10_000, 40, 100), built(1000, 4, 100))


def _authorization(bench: Bench, topology: Path, cells: int) -> tuple[Timing, Timing]:
    root, answers = bench.path(), bench.path(".jsonl")
    build = "build", "authorization", "--config", topology, "--size", cells, "--output", root
    built = bench.time(bench.ours, *build)
    bench.time(bench.ours, "run", "naive", "--public-package", root, "--output", answers)
    score = "evaluate", "authorization", "--benchmark-root", root, "--predictions", answers
    return built, bench.time(bench.ours, *score)


def rows(bench: Bench) -> Iterator[Row]:
    topologies = {n: write_topology(bench.path(".yaml"), n) for n in (5_000, 10_000, 100_000)}
    for principals, times, repeats in (5_000, 4, 5), (100_000, 5, 1):
        command = "compile-enterprise-access", "--input", topologies[principals], "--seed", 1
        ours, peer = (
            bench.time(program, *command, "--output", OUT, repeats=repeats)
            for program in (bench.ours, bench.peer)
        )
        yield faster(f"Compile {principals:,} principals", ours, peer, "0.18", times)
    share = ours.megabytes / peer.megabytes
    result = f"{share:.0%} of its memory"
    yield Row("The same, memory", ours, f"0.18: {peer}", result, "at most half", share <= 0.5)
    command = "compile-enterprise-access", "--input", topologies[10_000], "--output", OUT
    yield scaling("The same, growth", ours, bench.time(bench.ours, *command, repeats=3))
    tenth = _authorization(bench, topologies[10_000], 100_000)
    whole = _authorization(bench, topologies[100_000], 1_000_000)
    for verb, large, small in zip(("Build", "Score"), whole, tenth, strict=True):
        job = f"{verb} authorization: 100,000 principals, a million cells"
        yield within(job, large, 4000)
        yield scaling(job, large, small)
    yield from _selectors(bench)
