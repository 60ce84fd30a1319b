"""The card and the Croissant file have what the Hub and Croissant 1.0 require."""

import json
import sys
from contextlib import redirect_stderr

import pytest
import yaml
from synthworld_assets.exports.croissant import RELEASED

from synthworld import api
from synthworld_assets import exports

REQUIRED = (
    "@context @type conformsTo description license name url creator datePublished distribution"
)


@pytest.fixture(params=["goldens", "own"])
def release(request, cli, lock, tmp_path):
    api.build("parity", tmp_path / "mine")
    flags = {"goldens": ("--family", "parity"), "own": ("--package", tmp_path / "mine")}
    output = tmp_path / request.param
    assert cli("export", *flags[request.param], "--lock", lock, "--output", output).code == 0
    return output


def test_croissant_has_every_required_property(release):
    metadata = json.loads((release / "croissant.json").read_text())
    assert [name for name in REQUIRED.split() if not metadata.get(name)] == []
    assert metadata["datePublished"] == RELEASED.isoformat()


@pytest.mark.slow
def test_mlcroissant_reads_the_creator_date_and_licence(release):
    with redirect_stderr(sys.__stderr__):  # absl's log handler would later close pytest's stream
        import mlcroissant

    read = mlcroissant.Dataset(release / "croissant.json").metadata
    assert ([each.name for each in read.creators], len(read.license)) == (["SynthWorld"], 1)
    assert read.date_published.date() == RELEASED


def test_another_licence_has_a_name(release):
    front = yaml.safe_load((release / "README.md").read_text().split("---\n")[1])
    expected = {"goldens": ("apache-2.0", None), "own": ("other", "publisher-terms")}
    assert (front["license"], front.get("license_name")) == expected[release.name]


def test_a_user_dates_their_own_packages(toy, cli, tmp_path):
    api.build("parity", tmp_path / "mine")
    export = "export", "--output", tmp_path / "out", "--date"
    assert cli(*export, "2031-02-03").code == 2
    assert cli(*export, "3 Feb", "--package", tmp_path / "mine").code == 2
    assert cli(*export, "2031-02-03", "--package", tmp_path / "mine").code == 0
    assert '"datePublished": "2031-02-03"' in (tmp_path / "out/croissant.json").read_text()


def test_the_date_keeps_up_with_the_release_number():
    assert exports.read_lock().release <= 3, "set croissant.RELEASED, then raise this number"
