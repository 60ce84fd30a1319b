import csv
import hashlib
import io
import json
import random
import shutil
import uuid
import zipfile
from functools import cache
from itertools import product

import pytest
from hypothesis import given

from synthworld import api
from synthworld.core.canonical import canonical
from synthworld.core.errors import SynthWorldError
from synthworld.core.package import open_public
from synthworld.worlds.organisation import selection
from synthworld.worlds.organisation.compiler import Compiled, compile_topology
from synthworld.worlds.organisation.directory import expand
from synthworld.worlds.organisation.ids import Ids
from synthworld.worlds.organisation.topology.diagnostics import Document, TopologyError
from synthworld.worlds.organisation.topology.reading import checked, diagnose, read_topology
from synthworld.worlds.organisation.topology.scaffold import write_scaffold
from synthworld.worlds.organisation.universe import read_universe
from tests.damage import CHANGES, mutated
from tests.enterprise.support import (
    SALT,
    TEXT,
    author_keys,
    files,
    rows,
    save,
    starter,
)


def check(data):
    return checked(Document(data, lambda at: ("memory", None)))


@cache
def clean_digest():
    return check(starter()).digest()


@pytest.fixture
def folder(tmp_path):
    write_scaffold(tmp_path / "csv", "csv", SALT)
    return tmp_path / "csv"


def zipped(folder, prefix=""):
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.iterdir():
            archive.write(file, prefix + file.name)
    return folder.with_suffix(".zip")


def test_every_container_compiles_to_the_same_bytes(cli, tmp_path):
    inputs = {"yaml": tmp_path / "t.yaml", "json": tmp_path / "t.json", "csv": tmp_path / "t"}
    for container, path in inputs.items():
        options = "--format", container, "--id-namespace-salt", SALT, "--output", path
        assert cli("scaffold-enterprise-access", *options).code == 0
    trees = []
    for number, path in enumerate([*inputs.values(), zipped(inputs["csv"])]):
        out = tmp_path / f"out{number}"
        assert cli("validate-enterprise-access", "--input", path).code == 0
        assert (
            cli("compile-enterprise-access", "--input", path, "--seed", 7, "--output", out).code
            == 0
        )
        trees.append(files(out))
    assert trees[0] == trees[1] == trees[2] == trees[3]
    assert "owners" in cli("verify", out).out
    assert trees[0]["public/identity-access-universe.json"] == canonical(
        read_universe(open_public(out))
    )


def test_scaffolds_have_their_own_salt_and_never_overwrite(cli, tmp_path):
    for name in "a.yaml", "b.yaml":
        cli("scaffold-enterprise-access", "--output", tmp_path / name)
    assert (
        read_topology(tmp_path / "a.yaml").digest() != read_topology(tmp_path / "b.yaml").digest()
    )
    assert (tmp_path / "a.yaml").stat().st_mode & 0o077 == 0
    assert cli("scaffold-enterprise-access", "--output", tmp_path / "a.yaml").code == 1
    assert (
        "end the name in .yaml" in cli("scaffold-enterprise-access", "--output", tmp_path / "c").err
    )
    bad = cli(
        "scaffold-enterprise-access", "--output", tmp_path / "d.yaml", "--id-namespace-salt", "1"
    )
    assert "64 hexadecimal" in bad.err


def test_ids_are_version_5_uuids_of_length_prefixed_parts():
    world = uuid.uuid5(uuid.UUID("b90f6f38-9346-5d77-a05c-f6a5463f5b6e"), f"5:1.0.064:{SALT}")
    namespace = uuid.UUID("50fe6e3c-f4cc-5001-b9d6-eeb9aa265a2a")
    expected = uuid.uuid5(namespace, f"36:{world}5:café2:10")
    assert Ids(SALT).slots("principal", "café", 11)[10] == str(expected)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_rule_picks_the_members_with_the_smallest_hashes(monkeypatch, workers):
    def ranked(salt, members):
        texts = {slot: f"{salt}{len(str(slot))}:{slot}".encode() for slot in range(members)}
        return sorted(texts, key=lambda slot: hashlib.sha256(texts[slot]).digest())

    monkeypatch.setattr(selection, "HASHES_A_SHARD", 150)
    sizes = product((0, 1, 5, 60, 99), (100, 120, 101))
    picks = [selection.Pick(f"é{size}", size, members) for size, members in sizes] * 2
    *found, whole = selection.picked_slots([*picks, selection.Pick("", 3, 3)], workers)
    assert list(map(list, found)) == [ranked(salt, n)[:size] for salt, size, n in picks]
    assert list(whole) == [0, 1, 2]


def test_labels_and_order_say_nothing_of_owners(topology):
    universe = compile_topology(topology, 1).universe
    for found, key in (universe.accounts, "account_id"), (universe.principals, "principal_id"):
        ids = [getattr(row, key) for row in found]
        assert ids == sorted(ids)
        assert [int(row.display_label[-6:]) for row in found] == list(range(1, len(found) + 1))


def test_no_key_or_salt_reaches_a_package(small, fabric):
    for package in small, fabric:
        everything = b"".join(files(package.public.path.parent).values()).decode()
        assert [word for word in {SALT, *author_keys(starter())} if word in everything] == []


YAML_FORMS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "quoted number": lambda text: text.replace("count: 16}", 'count: "16"}'),
    "leading zero": lambda text: text.replace("count: 16}", "count: 016}"),
    "50/100": lambda text: text.replace(
        "numerator: 1, denominator: 2", "numerator: 50, denominator: 100"
    ),
    "letter case": lambda text: text.replace("kind: employee", "kind: Employee").replace(
        SALT, SALT.upper()
    ),
    "padded key": lambda text: text.replace("unit_key: unit-finance", 'unit_key: " unit-finance "'),
    "empty list": lambda text: text.replace(
        "  memberships:", "  direct_entitlements:\n  memberships:"
    ),
    "other blueprint key": lambda text: text.replace("starter-enterprise", "no"),
    "anchors": lambda text: (
        "x-main: &main {tenant_key: tenant-main, organisation_key: org-main}\n"
        + text.replace("tenant_key: tenant-main, organisation_key: org-main", "<<: *main")
    ),
}


@pytest.mark.parametrize("form", YAML_FORMS)
def test_yaml_as_people_save_it(tmp_path, form):
    text = YAML_FORMS[form](TEXT)
    assert text != TEXT
    (tmp_path / "T.YML").write_bytes(text.encode())
    assert read_topology(tmp_path / "T.YML").digest() == clean_digest()


def test_csv_as_spreadsheets_save_it(folder):
    for file in folder.glob("*.csv"):
        header, *body = (row[::-1] for row in csv.reader(io.StringIO(file.read_text())))
        text = io.StringIO()
        table = [["Our topology"], [], [name.upper() for name in header], *body[::-1], [""]]
        csv.writer(text, delimiter=";", quoting=csv.QUOTE_ALL).writerows(table)
        file.write_bytes(text.getvalue().encode("utf-8-sig"))
    (folder / "units.csv").rename(folder / "Units.CSV")
    (folder / "assumptions.md").write_text("notes")
    for name in "._units.csv", ".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX/._units.csv":
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(b"\0\5")
    (folder / "roles.csv").symlink_to((folder / "roles.csv").rename(folder.parent / "blob"))
    api.build("authorization", folder / "benchmark", api.Request(size=10, file=folder))
    assert read_topology(folder).digest() == clean_digest()
    assert read_topology(zipped(folder, "topology/")).digest() == clean_digest()


def test_row_order_changes_no_benchmark(cli, small, tmp_path):
    data = starter()
    for section in data.values():
        for found in section.values() if isinstance(section, dict) else ():
            if isinstance(found, list):
                random.Random(1).shuffle(found)
    options = "--seed", 3, "--size", 300, "--output", tmp_path / "out"
    cli("build", "authorization", "--config", save(tmp_path / "t.yaml", data), *options)
    assert files(tmp_path / "out") == files(small.public.path.parent)


def test_every_problem_comes_in_one_pass_with_its_line(cli, tmp_path):
    edits = {
        "model_validation": ("population_kind: contractor", "population_kind: temp"),
        "unknown_group": (
            "group_key: group-refunds, selector",
            "group_key: group-refund, selector",
        ),
        "undeclared_action": ("res-orders, action: read}", "res-orders, action: reed}"),
        "selector_population_bound": (
            "role-operator, selector: {kind: fraction, numerator: 2, denominator: 5}",
            "role-operator, selector: {kind: count, count: 21}",
        ),
        "cross_tenant_group_role_assignment": (
            "group-resellers, role_key: role-reseller",
            "group-resellers, role_key: role-deployer",
        ),
        "role_hierarchy_cycle": (
            "role-operator, junior_role_key: role-deployer",
            "role-invoice-viewer, junior_role_key: role-finance-lead",
        ),
    }
    text = TEXT
    for old, new in edits.values():
        assert text.count(old) == 1
        text = text.replace(old, new)
    (path := tmp_path / "t.yaml").write_text(text)
    result = cli("validate-enterprise-access", "--input", path, "--json")
    found = {each["code"]: each for each in json.loads(result.out)["diagnostics"]}
    assert result.code == 1 and found.keys() == edits.keys()
    cycle = found.pop("role_hierarchy_cycle")
    assert all(name in cycle["message"] for name in ("viewer", "finance-lead", "invoice-writer"))
    for code, each in found.items():
        assert edits[code][1] in text.splitlines()[each["row"] - 1]
        assert each["file"] == str(path) and each["logical_key"] and each["remediation_hint"]
    assert found["unknown_group"]["remediation_hint"] == "did you mean 'group-refunds'?"
    failed = cli("compile-enterprise-access", "--input", path, "--output", tmp_path / "out")
    assert failed.code == 1 and failed.err.count("Remedy") == 6 and not (tmp_path / "out").exists()


def first(data, name):
    return next(s[name][0] for s in data.values() if isinstance(s, dict) and name in s)


@pytest.mark.parametrize(
    ("name", "change", "code"),
    [
        ("populations", {"count": 10**12}, "limit_exceeded"),
        ("populations", {"count": "1.000"}, "model_validation"),
        ("populations", {"count": True}, "model_validation"),
        ("populations", {"unit_key": "unit-stores"}, "cross_scope_population_unit"),
        ("populations", {"tenant_key": "tenant-second"}, "organisation_tenant_mismatch"),
        ("resource_sets", {"instance_count": 200_000}, "limit_exceeded"),
        ("units", {"parent_unit_key": "unit-billing"}, "unit_cycle"),
        ("units", {"parent_unit_key": "unit-head-office"}, "unit_cycle"),
        ("memberships", {"rule_key": "in-billers-billing"}, "duplicate_row"),
        ("memberships", {"rule_key": "ann@example.com"}, "model_validation"),
        ("memberships", {"selector": {"kind": "all", "count": 3}}, "model_validation"),
        ("memberships", {"group": "group-finance"}, "model_validation"),
        ("role_grants", {"role_key": "role-reseller"}, "cross_tenant_role_grant"),
        ("account_access_atom_rules", {"action": "deploy"}, "undeclared_action"),
        ("abac_rules", {"predicates": [{"kind": "network_zone_is"}]}, "model_validation"),
        (
            "abac_rules",
            {"predicates": [{"kind": "subject_unit_is", "unit_keys": ["x"]}]},
            "unknown_unit",
        ),
        ("abac_rules", {"actions": ["deploy"]}, "undeclared_action"),
        *[
            (name, {field: blank}, "model_validation")
            for name in ("abac_rules", "rebac_rules", "birthright_rules")
            for field in ("resource_set_keys", "actions")
            for blank in ([], None, "", [""])
        ],
        ("abac_rules", {"valid_from_tick": 5, "valid_until_tick": 5}, "model_validation"),
        ("rebac_rules", {"relation": None}, "model_validation"),
        ("ssd_constraints", {"cardinality": 3}, "model_validation"),
    ],
)
def test_one_mistake_is_blamed_for_one_thing(name, change, code):
    data = starter()
    first(data, name).update(change)
    with pytest.raises(TopologyError) as error:
        check(data)
    assert {each.code for each in error.value.diagnostics} == {code}


def test_a_chain_past_the_depth_limit_is_refused():
    data, scope = starter(), {"tenant_key": "tenant-main", "organisation_key": "org-main"}
    data["blueprint"]["groups"] += [{"key": f"g{n}", **scope} for n in range(3000)]
    links = [{"child_group_key": f"g{n}", "parent_group_key": f"g{n + 1}"} for n in range(2999)]
    data["directory_rbac_state"]["group_nesting"] += links
    with pytest.raises(TopologyError, match="chain of 3,000"):
        check(data)


@pytest.mark.parametrize(
    ("name", "content", "code", "line"),
    [
        ("t.yaml", b"blueprint:\n  a: 1\n  a: 2\n", "invalid_yaml", 3),
        ("t.yaml", b"a: 1\nb: caf\xe9\n", "invalid_yaml", 2),
        ("t.yaml", b"- a\n", "invalid_yaml", None),
        ("t.yaml", b"a: " + b"[" * 10_000, "invalid_yaml", 1),
        ("t.json", b'{\n"a": 1,\n"a": 2}', "invalid_json", 3),
        ("t.json", b'{\n"caf\xe9": 1}', "invalid_json", 2),
        ("t.json", b"[" * 10_000, "invalid_json", 1),
        ("t.zip", b"not an archive", "invalid_zip", None),
        ("t.xlsx", b"", "unsupported_import_format", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files(tmp_path, name, content, code, line):
    (tmp_path / name).write_bytes(content)
    assert [(each.code, each.row) for each in diagnose(tmp_path / name)] == [(code, line)]


def test_csv_problems_name_their_file_and_line(folder):
    (folder / "roles.csv").write_text("key,tenant\nx,y\n")
    (folder / "membership.csv").write_text("")
    (folder / "tenants.csv").unlink()
    for name, old, new in ("populations.csv", ",20", ",twenty"), ("policy.yaml", "internal}", "x}"):
        (folder / name).write_text((folder / name).read_text().replace(old, new))
    assert {(d.file.rpartition("/")[2], d.row, d.code) for d in diagnose(folder)} == {
        ("roles.csv", 1, "invalid_csv_header"),
        ("membership.csv", None, "unknown_csv_file"),
        ("csv", None, "missing_required_csv_file"),
        ("populations.csv", 4, "model_validation"),
        ("policy.yaml", 3, "model_validation"),
    }


def test_an_empty_cover_is_refused_beside_csv_files(folder):
    text = (folder / "policy.yaml").read_text()
    (folder / "policy.yaml").write_text(text.replace("[res-clusters]", "# [res-clusters]"))
    (found,) = diagnose(folder)
    assert "is empty" in found.message and found.column.endswith("resource_set_keys")


@pytest.mark.parametrize("name", ["group_nesting.csv", "policy.yaml"])
@pytest.mark.parametrize("place", ["link", "more/{}", "a/b/{}", "{}/part-0", ".{}.icloud"])
def test_a_table_out_of_reach_is_refused(folder, name, place):
    (folder / name).unlink()
    if place == "link":
        (folder / name).symlink_to("gone")
    else:
        (folder / place.format(name)).parent.mkdir(parents=True, exist_ok=True)
        (folder / place.format(name)).touch()
    (found,) = diagnose(folder)
    assert name in found.file


def test_an_archive_past_the_size_limit_is_not_inflated(folder):
    with zipfile.ZipFile(path := folder.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED, 1, 1) as z:
        z.writestr("units.csv", bytes(51 << 20))
    assert "more than the limit" in diagnose(path)[0].message


def test_a_mistyped_salt_is_not_repeated(cli, tmp_path):
    (path := tmp_path / "t.yaml").write_text(TEXT.replace(f': "{SALT}"', f" {SALT}: x"))
    result = cli("validate-enterprise-access", "--input", path)
    assert result.code == 1 and SALT not in result.err and "<salt>" in result.err


def test_a_policy_file_equals_a_policy_section(cli, small, tmp_path):
    data = starter()
    save(tmp_path / "policy.yaml", data.pop("policy"))
    save(tmp_path / "bare.yaml", data)
    settings = {"topology": "bare.yaml", "policy": "policy.yaml", "size": 300, "seed": 3}
    config = save(tmp_path / "settings.yaml", settings)
    assert cli("build", "authorization", "--config", config, "--output", tmp_path / "out").code == 0
    assert files(tmp_path / "out") == files(small.public.path.parent)
    shutil.copy(save(tmp_path / "whole.yaml", starter()), tmp_path / "bare.yaml")
    twice = cli("build", "authorization", "--config", config, "--output", tmp_path / "again")
    assert "second policy" in twice.err


def test_rows_that_name_ids_are_never_dropped(topology):
    one, other = (compile_topology(topology, seed) for seed in (1, 2))
    account = min(one.owners.keys() - other.owners.keys())
    data, row = starter(), {"administrative_state": "active", "revision_id": "r1"}
    data["directory_rbac_state"]["account_observations"] = [row | {"account_id": account.upper()}]
    assert len(expand(Compiled(check(data), 1)).account_observations) == 1
    with pytest.raises(SynthWorldError, match="seed 2 does not allocate"):
        expand(Compiled(check(data), 2))
    person, orders = one.names.principals["pop-analysts"][0], one.names.targets["res-orders"][0]
    outsider = one.names.principals["pop-resellers"][0]
    data["directory_rbac_state"] |= {
        "account_observations": [
            row | {"account_id": person},
            row | {"account_id": account, "observed_principal_id": outsider},
        ],
        "direct_entitlements": [
            {"subject_id": s, "authorization_target_id": t, "action": "read", "revision_id": "r1"}
            for s, t in ((person, orders), (orders, orders), (account, person))
        ],
    }
    with pytest.raises(TopologyError) as error:
        check(data)
    assert [each.code for each in error.value.diagnostics] == [
        "unknown_account",
        "cross_tenant_binding",
        "undeclared_access_atom",
        "unknown_subject",
        "unknown_target",
    ]


@given(CHANGES)
def test_a_mutated_topology_is_diagnosed_or_compiles(changes):
    data = mutated(starter(), changes)
    try:
        compiled = Compiled(check(data), 5)
    except TopologyError as error:
        assert error.diagnostics
    else:
        subjects = {row.subject_id for row in compiled.universe.access_subjects}
        assert {row.subject_id for row in expand(compiled).memberships} <= subjects


def test_a_second_policy_is_a_diagnostic_like_any_other(cli, topology, tmp_path):
    policy = save(tmp_path / "policy.yaml", starter()["policy"])
    result = cli("validate-enterprise-access", "--input", topology, "--policy", policy, "--json")
    assert [each["code"] for each in json.loads(result.out)["diagnostics"]] == ["second_policy"]


def test_a_key_that_would_change_nothing_is_refused(tmp_path):
    with pytest.raises(SynthWorldError, match="a key changes nothing"):
        api.build("enterprise-access", tmp_path / "out", key=b"k" * 32)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tenants.csv", b"key,KEY\na,b\n", "column key twice"),
        ("tenants.csv", b"key\ncaf\xe9\n", "not UTF-8"),
        ("policy.yaml", b"profiles: []\nprofiles: []\n", "twice"),
        ("policy.yaml", b"profiles: " + b"[" * 10_000, "nest"),
    ],
    ids=["column twice", "not UTF-8", "key twice", "nesting"],
)
def test_unreadable_files_in_a_folder_or_archive(folder, name, content, cause):
    (folder / name).write_bytes(content)
    for container in folder, zipped(folder):
        (found,) = diagnose(container)
        assert cause in found.message and found.file.endswith(name)


def test_json_as_people_save_it(tmp_path):
    text = json.dumps(starter(), indent="\t").replace('"employee"', '" Employee "')
    (tmp_path / "t.json").write_bytes(text.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert read_topology(tmp_path / "t.json").digest() == clean_digest()


@pytest.mark.parametrize(
    "name", ["policies.yaml", "policy.yaml.txt", "Grants.XLSX", "memberships.tsv", "roles.txt"]
)
def test_a_list_or_policy_under_another_name_is_not_dropped(folder, name):
    (folder / name).write_text("")
    assert [(d.file, d.code) for d in diagnose(folder)] == [
        (f"{folder}/{name}", "unknown_csv_file")
    ]


def test_the_id_map_names_every_id_and_stays_private(cli, topology, small, tmp_path):
    options = "compile-enterprise-access", "--input", topology, "--seed", 3, "--output"
    assert cli(*options, tmp_path / "out", "--id-map", tmp_path / "ids.json").code == 0
    names = json.loads((tmp_path / "ids.json").read_bytes())
    assert (tmp_path / "ids.json").stat().st_mode & 0o077 == 0
    assert names[Ids(SALT).of("principal", "pop-analysts", 2)] == "principal pop-analysts[2]"
    for cell in rows(small.public.file("cells.jsonl")):
        assert names.keys() >= {cell["subject_id"], cell["permission_id"], *cell["rule_ids"]}
    inside = cli(*options, tmp_path / "again", "--id-map", tmp_path / "again/public/ids.json")
    assert inside.code == 1 and not (tmp_path / "again").exists()


@pytest.mark.parametrize(
    ("name", "row", "code"),
    [
        ("resource_actions.csv", "res-nothing,read", "unknown_resource_set"),
        ("universe_extension.csv", "1.0.0", "malformed_csv"),
    ],
)
def test_a_row_too_many(folder, name, row, code):
    (folder / name).write_text(f"{(folder / name).read_text()}{row}\n")
    assert [each.code for each in diagnose(folder)] == [code]
