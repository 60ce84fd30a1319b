"""Commands for golden benchmarks and releases."""

import sys
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Option

from synthworld.cli import options as o
from synthworld.core import text
from synthworld.core.errors import UsageError
from synthworld.core.outputs import check_target
from synthworld_assets import exports

DOWNLOADS = Path("synthworld-download")

Families = Annotated[
    list[str] | None, Option("--family", help="Only this family's goldens. Can be repeated.")
]
LockFile = Annotated[Path, Option(show_default=False, help="Another golden lock than our own.")]


def _hub(repo: str) -> exports.Hub:
    if not sys.stderr.isatty():
        from huggingface_hub.utils.tqdm import disable_progress_bars

        disable_progress_bars()
    return exports.Hub(repo)


def reproduce(
    family: Families = None,
    repo: Annotated[str | None, Option(help="Also verify the tags of this dataset.")] = None,
    lock: LockFile = exports.LOCK,
) -> None:
    hub, frozen = _hub(repo) if repo else None, exports.read_lock(lock)
    with TemporaryDirectory() as scratch:
        results = exports.reproduce(Path(scratch), frozen, family or ())
    o.say(text.table((each.name, each.verdict) for each in results))
    exports.require_reproduced(results)
    if hub:
        o.say(f"Verified {repo}: {', '.join(exports.verify_published(hub, frozen))}")


def freeze(family: Families = None, lock: LockFile = exports.LOCK) -> None:
    frozen, changes = exports.freeze(lock, family or ())
    o.say("\n".join(changes or ["Every golden is frozen already."]))
    o.say(f"Release v{frozen.release} -> {lock}")


def export(
    output: o.Output,
    package: Annotated[
        list[Path] | None, Option(help="Your own benchmark, not the goldens. Can be repeated.")
    ] = None,
    include_evaluator: Annotated[
        bool, Option("--include-evaluator", help="Include a keyed package's answers.")
    ] = False,
    repo: Annotated[str | None, Option(help="The dataset id that the card's examples use.")] = None,
    date: Annotated[
        datetime | None,
        Option(
            formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="When your packages are published."
        ),
    ] = None,
    family: Families = None,
    lock: LockFile = exports.LOCK,
    workers: o.Workers = o.WORKERS,
) -> None:
    if package and family:
        raise UsageError("--family chooses among the goldens, so it cannot go with --package")
    if date and not package:
        raise UsageError("the goldens have their own date, so --date needs --package")
    if repo:
        exports.require_repo_id(repo)
    check_target(output)
    if package:
        contents = exports.own_contents(package, keyed_answers=include_evaluator, workers=workers)
        release = exports.export(output, contents, exports.Lock(), repo, date and date.date())
    else:
        release = exports.export_goldens(output, exports.read_lock(lock), family or (), repo)
    for each in release.packages:
        if not each.evaluator_sha256:
            o.say(f"{each.name}: public data only, without the answers")
    counts = f"{len(release.packages)} packages and {len(release.tables)} tables"
    o.say(f"Wrote release {release.tag}, {counts} -> {output}")


def publish(
    repo: Annotated[str, Option(help="The dataset, as OWNER/NAME.")],
    release: Annotated[
        Path | None, Option(help="A folder from `export`.  [default: export the goldens]")
    ] = None,
    tag: Annotated[str, Option(help="In place of the release's own tag.")] = "",
    public: Annotated[
        bool, Option("--public", help="Make a new repository public; let keyed answers be public.")
    ] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace our files even if they were changed on the Hub.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the plan; change nothing.")] = False,
    family: Families = None,
    lock: LockFile = exports.LOCK,
) -> None:
    if release and family:
        raise UsageError("--family chooses among the goldens, so it cannot go with --release")
    hub, frozen = _hub(repo), exports.read_lock(lock)
    if not dry_run:
        hub.require_token()
    with TemporaryDirectory() as scratch:
        folder = release or Path(scratch, "release")
        if not release:
            exports.export_goldens(folder, frozen, family or (), repo)
        done = exports.Publisher(folder, hub, frozen, tag, public, overwrite, dry_run).publish()
    counts = f"{len(done.uploads)} files uploaded, {len(done.deletes)} deleted"
    if done.commit:
        o.say(f"{repo} holds {done.tag} at {done.commit}, verified; {counts}")
    else:
        plan = [*(("upload", n) for n in done.uploads), *(("delete", n) for n in done.deletes)]
        o.say(text.table([*plan, ("tag", done.tag)]))
        o.say(f"Dry run: {repo} was not changed.")


def download(
    repo: Annotated[str, Argument(metavar="ID", help="The dataset, as OWNER/NAME.")],
    revision: Annotated[str | None, Option(help="A tag or commit.  [default: the newest]")] = None,
    public_only: o.PublicOnly = False,
    package: Annotated[list[str] | None, Option(help="Only this one. Can be repeated.")] = None,
    output: Annotated[Path, Option(help="Gets a folder for each package.")] = DOWNLOADS,
    lock: LockFile = exports.LOCK,
) -> None:
    hub, frozen = _hub(repo), exports.read_lock(lock)
    commit, roots = exports.download(hub, output, frozen, revision, public_only, package or ())
    o.say("\n".join([f"Verified {len(roots)} packages of {repo} at {commit}:", *map(str, roots)]))
