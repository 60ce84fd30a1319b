"""Commands that run the Dagster lineage."""

import os
import signal
import socket
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from synthworld.cli import options as o
from synthworld.core import text
from synthworld.core.config import Request
from synthworld.core.errors import SynthWorldError
from synthworld.registry import BUILT_IN, DEFAULT_FAMILY

OUTPUT = Path("synthworld-output")
_MODULE = "synthworld_assets.definitions"

OutputFolder = Annotated[Path, Option(help="The folder that holds a folder for each benchmark.")]
Systems = Annotated[Path | None, Option(help="A file of [[system]] entries: your own systems.")]


def materialize(
    family: Annotated[str, Option(help=", ".join(BUILT_IN))] = DEFAULT_FAMILY,
    tier: o.Tier = None,
    seed: o.Seed = None,
    size: o.Size = None,
    config: o.ConfigFile = None,
    without: o.Without = None,
    with_: o.With = None,
    preset: o.Preset = None,
    key_file: o.KeyFile = None,
    systems: Systems = None,
    output: OutputFolder = OUTPUT,
    workers: o.Workers = o.WORKERS,
) -> None:
    from synthworld_assets import lineage, own_systems, worlds

    _require_text(output, config, key_file, systems)
    rules = o.given(without=without, with_=with_, preset=preset)
    request = Request(seed, tier, size, config, rules)
    partition, asked = worlds.partition_for(family, request, key_file)
    own = own_systems.read_systems(systems) if systems else []
    skipped = own_systems.skipped_on(family, own, systems) if systems else []
    output = output.absolute()  # a system may change the working directory
    run = lineage.materialize(output, partition, asked, own, workers)
    made = {
        event.asset_key.to_user_string(): event.materialization.metadata
        for event in run.get_asset_materialization_events()
        if event.asset_key
    }
    failed = [check for check in run.get_asset_check_evaluations() if not check.passed]
    o.say(f"Materialized {partition}, public {made['public_tree']['sha256'].value}")
    o.say(f"Package: {output / partition / 'package'}")
    for system in skipped:
        o.say(system.skipped())
    for check in failed:
        o.say(f"{check.severity.value}: {lineage.verdict(check)}")
    _show(made)
    raise Exit(any(map(lineage.is_error, failed)))


def _require_text(*paths: Path | None) -> None:
    """Dagster's history stores paths as text."""
    for path in filter(None, paths):
        try:
            str(path.absolute()).encode()
        except UnicodeEncodeError:
            cause = "has bytes in its name that are no text in this locale"
            raise SynthWorldError(cause, path.absolute(), "rename it") from None


def _show(made: Mapping[str, Mapping[str, Any]]) -> None:
    for label, scores in made["comparison_html"].items():
        if label.startswith("scores/"):
            header = [column.name for column in scores.schema.columns]
            rows = [[record.data[name] for name in header] for record in scores.records]
            o.say("\n" + text.table([[label.removeprefix("scores/"), *header[1:]], *rows]))
    pages = {
        "public_html": "Public Explorer",
        "evaluator_html": "Evaluator Explorer",
        "comparison_html": "Comparison",
    }
    paths = [
        (f"{title}:", Path(made[asset]["folder"].value, name))
        for asset, title in pages.items()
        for name in made[asset]["files"].value
    ]
    o.say("\n" + text.table(paths))


def _listening(host: str, port: int, flag: str) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        cause = f"cannot be listened on: {error.strerror}"
        raise SynthWorldError(cause, f"{host}:{port}", f"choose another with {flag}") from None


def ui(
    output: OutputFolder = OUTPUT,
    systems: Systems = None,
    host: Annotated[str, Option(help="The UI has no login: keep it on loopback.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535)] = 3000,
    pages_port: Annotated[
        int | None,
        Option(min=1, max=65535, help="Of the pages, on loopback.  [default: by the output]"),
    ] = None,
    verbose: Annotated[bool, Option("--verbose", help="Show all of Dagster's log.")] = False,
) -> None:
    from synthworld_assets import instance, launcher, own_systems, page_server, worlds
    from synthworld_assets.resources import INBOX

    _require_text(output, systems)
    if systems:
        own_systems.read_systems(systems)
        os.environ["SYNTHWORLD_SYSTEMS"] = str(systems.absolute())
    with _listening(host, port, "--port"):  # held, so that the pages cannot be given the same one
        wanted = pages_port or page_server.port_of(output)
        pages = _listening(page_server.HOST, wanted, "--pages-port")
    first, _ = worlds.partition_for(DEFAULT_FAMILY, Request(), None)
    with instance.opened(output, first, for_ui=True):
        os.environ["DAGSTER_HOME"] = str(instance.home_of(output))
    os.environ["SYNTHWORLD_OUTPUT"] = str(output.absolute())
    os.environ[page_server.PORT_VARIABLE] = str(wanted)
    page_server.start(output, pages)
    address = f"http://{host}:{port}"
    places = {
        "Launch a benchmark:": f"{address}/locations/{_MODULE}/jobs/{launcher.JOB}/playground",
        "Drop submissions in:": output.absolute() / INBOX / "BENCHMARK",
        "Pages are served at:": f"{page_server.HOST}:{wanted}, where each finished run links",
    }
    print(f"The Dagster UI will be at {address} in a moment. Ctrl-C stops it.")
    print(text.table(places.items()), flush=True)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Dagster ignores SIGTERM if this is ignored
    dev = ["dev", "-m", _MODULE, "-h", host, "-p", str(port)]
    dev += ["--log-level", "info" if verbose else "warning"]
    python = [sys.executable, "-W", "ignore:Function `dev_command` is superseded"]
    os.execv(sys.executable, [*python, "-m", "dagster", *dev])
