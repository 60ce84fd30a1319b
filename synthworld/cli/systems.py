"""The command that runs a system under test."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from synthworld.cli import options as o
from synthworld.core.canonical import indented
from synthworld.core.outputs import check_target, write_new
from synthworld.core.system import Options
from synthworld.systems.run import run_system


def run(
    system: Annotated[str, Argument(help="A system's name, or a Python class's import path.")],
    public_package: o.PublicPackage,
    output: o.Output,
    program: o.Program = None,
    command: o.Command = None,
    policy: o.Policy = None,
    request: Annotated[
        Path | None, Option(help="For a policy in your own names: what its requests look like.")
    ] = None,
    url: o.Url = None,
    batch: o.Batch = Options.batch,
    timeout: o.Timeout = Options.timeout,
    label: Annotated[str | None, Option(help="The system's name in receipt and report.")] = None,
    system_version: Annotated[str | None, Option(help="Its version, likewise.")] = None,
    timings: Annotated[Path | None, Option(help="Write latencies to this new file.")] = None,
    task: Annotated[str | None, Option(help="For a family with several tasks.")] = None,
    tools: Annotated[Path | None, Option(help="For mcp: the tools that are safe to call.")] = None,
    resource: Annotated[str | None, Option(help="For mcp: the audience, if not --url.")] = None,
    protocol: Annotated[str | None, Option(help="For mcp: speak only this revision.")] = None,
    issuer_port: Annotated[int | None, Option(help="For mcp: our port on 127.0.0.1.")] = None,
    issuer_url: Annotated[str | None, Option(help="For mcp: a tunnel or proxy to it.")] = None,
    allow_remote: Annotated[
        bool, Option("--allow-remote", help="For mcp: --url may be another machine of yours.")
    ] = False,
    rate: Annotated[float | None, Option(help="For mcp: requests a second, at most.")] = None,
    model: Annotated[str | None, Option(help="A Hugging Face model's name or folder.")] = None,
    workers: o.Workers = o.WORKERS,
) -> None:
    """Run a system on public data, and write its submission with a receipt beside it.

    \b
    Yours:      path/file.py:Class or package.module:Class
                command -- node gateway.mjs
                mcp -- python server.py, or mcp --url URL --tools FILE
    By name:    reference, and the task's other baselines and adapters.
                An unknown name lists them.
    """
    if timings:
        check_target(timings)
    options = Options(
        policy,
        url,
        o.program_words(program, command),
        timeout,
        batch,
        system_version,
        request,
        tools=tools,
        resource=resource,
        protocol=protocol,
        issuer_port=issuer_port,
        issuer_url=issuer_url,
        allow_remote=allow_remote,
        rate=rate,
        model=model,
    )
    found: dict[str, float] = {}
    receipt = run_system(
        system,
        public_package,
        output,
        options,
        task=task,
        label=label,
        measured=found.update,
        workers=workers,
    )
    o.say(f"Ran {receipt.system} on {receipt.task} -> {output}")
    if "p50_ms" in found:
        o.say(
            "{requests:,} requests: median {p50_ms} ms, 99th percentile {p99_ms} ms".format(**found)
        )
    if timings and not found:
        o.say(f"{receipt.system} is not asked one case at a time, so there are no timings")
    elif timings:
        write_new(timings, indented(found))
