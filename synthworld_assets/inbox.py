"""Scoring each submission that arrives in OUTPUT/inbox/PARTITION[/TASK], once it is whole."""

import json
import re
import signal
import sys
import time
from pathlib import Path

import dagster as dg

from synthworld import registry
from synthworld.core.building import is_small
from synthworld.core.canonical import file_sha256, sha256
from synthworld.core.errors import SynthWorldError, unknown
from synthworld.core.receipt import receipt_path
from synthworld.core.report import Report
from synthworld.explorer import views
from synthworld_assets import partitions, results
from synthworld_assets.failures import cause_first
from synthworld_assets.pages import EXPLORER
from synthworld_assets.resources import INBOX, EvaluatorFolder, EvaluatorStore
from synthworld_assets.scoring import diagnosed, keep_report

QUIET_SECONDS = 10.0
ATTEMPTS = 3
"""How many runs a file gets if they are killed or interrupted, as the file itself may cause."""
_RUN_KEY, _REFUSED = "dagster/run_key", "synthworld/refused"
NOT_A_SUBMISSION = re.compile(
    r"(^|/)(\.|~\$|thumbs\.db$|desktop\.ini$)|(\.(partial|part|tmp|crdownload|receipt\.json)|~)$",
    re.IGNORECASE,
)
"""Hidden and unfinished files, receipts, and what editors, Excel and Windows leave behind."""


inbox_report = dg.AssetSpec(
    "inbox_report",
    deps=["evaluator_tree"],
    description="The scores of each file from the inbox. Plots, below, follows each name.",
    group_name="inbox",
    kinds={"json"},
)


class Arrival(dg.Config):
    """A file of the inbox, as the sensor saw it."""

    path: str
    sha256: str


@dg.op
def score_arrival(
    context: dg.OpExecutionContext, config: Arrival, evaluator_store: EvaluatorStore
) -> None:
    """Scores one file of the inbox."""
    with cause_first():
        try:
            made = _scored(config, evaluator_store)
        except SynthWorldError as error:
            context.instance.add_run_tags(context.run_id, {_REFUSED: "true"})
            if error.code == "other_package":
                error.remedy = "move it to the inbox folder of the benchmark that it was made for"
            raise
    context.log_event(made)
    results.announce_pages(context, config.path, made.metadata)


def _scored(config: Arrival, evaluator_store: EvaluatorStore) -> dg.AssetMaterialization:
    output = Path(evaluator_store.root)
    file, folders = output / INBOX / config.path, Path(config.path).parts[:-1]
    stored = partitions.stored(output)
    if not folders or folders[0] not in stored:
        others = ", ".join(stored) or "there is none yet"
        remedy = f"materialize that benchmark, or move the file to the folder of one of: {others}"
        raise SynthWorldError("is not in the folder of a benchmark", file, remedy)
    evaluator = evaluator_store.folder(folders[0])
    family = registry.family_of(evaluator.package.public)
    tasks = {task.name: task for task in family.tasks}
    name = folders[1] if len(folders) > 1 else next(iter(tasks), "")
    if name not in tasks:
        raise unknown("task", name, tasks)
    report = diagnosed(evaluator, tasks[name], file)
    if file_sha256(file) != config.sha256:
        remedy = "its new contents get their own run"
        raise SynthWorldError("changed after it arrived", file, remedy)
    system = "inbox-" + re.sub(r"[^\w-]", "_", file.stem)[:100]
    kept = keep_report(evaluator, tasks[name], system, report, f"{config.path}: ")
    metadata = {"benchmark": evaluator.partition, "submission": file, **(kept.metadata or {})}
    pages = results.links(_write_pages(evaluator, system, report, file))
    return dg.AssetMaterialization(inbox_report.key, metadata=pages | metadata)


def _write_pages(
    evaluator: EvaluatorFolder, system: str, report: Report, file: Path
) -> dict[str, Path]:
    """A large package gets no Explorer, which would take longer than the scoring."""

    def keep(kind: str, page: bytes) -> Path:
        stem = system.encode("ascii", "replace").decode().replace("?", "_")  # as addresses are
        name = f"{stem}-{kind}-{sha256(page)[:12]}.html"
        results.written(evaluator, {name: page})
        return evaluator.path / name

    package, reports, files = evaluator.verified, {system: report}, {system: file}
    drawn = is_small(package) and views.explorer_for(package, reports=reports, predictions=files)
    explorer = keep("explorer", drawn) if drawn else None
    page = views.report_page(
        reports, package, predictions=files, explorer=explorer.name if explorer else None
    )
    return {"Report": keep("report", page)} | ({EXPLORER: explorer} if explorer else {})


@dg.job(description="Score a submission that arrived in the inbox. The sensor launches this.")
def score_submission() -> None:
    score_arrival()


def is_being_written(path: Path) -> bool:
    """Linux grants a read lease only on a file that no process has open for writing."""
    if sys.platform != "linux":
        return False
    import fcntl

    with path.open("rb") as file:
        try:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # a broken lease must not end us
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False


def _submissions(inbox: Path) -> dict[str, Path]:
    files = {path.relative_to(inbox).as_posix(): path for path in sorted(inbox.rglob("*"))}
    return {
        name: path
        for name, path in files.items()
        if path.is_file() and not NOT_A_SUBMISSION.search(name)
    }


def _stamp(output: Path, name: str) -> str:
    """Changes whenever a file, its receipt or its benchmark is written, even with old bytes."""
    file, package = output / INBOX / name, output / Path(name).parts[0] / "package"
    stats = [path.stat() for path in (file, receipt_path(file), package) if path.exists()]
    return ":".join([name, *(f"{s.st_size}.{s.st_mtime_ns}.{s.st_ctime_ns}" for s in stats)])


def _tags(name: str) -> dict[str, str]:
    folder, _, file = name.partition("/")
    return {results.BENCHMARK_TAG: folder, "file": file} if file else {"file": name}


def _cut_short(history: dg.DagsterInstance) -> set[str | None]:
    """The keys of the runs that failed without a verdict on their file."""
    failed = dg.RunsFilter(job_name=score_submission.name, statuses=[dg.DagsterRunStatus.FAILURE])
    return {run.tags.get(_RUN_KEY) for run in history.get_runs(failed) if _REFUSED not in run.tags}


def inbox_sensor(output: Path, quiet_seconds: float = QUIET_SECONDS) -> dg.SensorDefinition:
    where = f"the folder of its benchmark under {output / INBOX}"

    @dg.sensor(
        job=score_submission,
        minimum_interval_seconds=5,
        default_status=dg.DefaultSensorStatus.RUNNING,
        description=f"Scores each submission that is dropped in {where}.",
    )
    def inbox(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        now = time.time()
        for partition in partitions.stored(output):
            (output / INBOX / partition).mkdir(parents=True, exist_ok=True)
        before, seen, requests = json.loads(context.cursor or "{}"), {}, []
        cut_short = _cut_short(context.instance)
        for name, path in _submissions(output / INBOX).items():
            try:
                stamp = _stamp(output, name)
                since, runs = seen[stamp] = before.get(stamp, (now, 0))
                due = runs == 0 or (runs < ATTEMPTS and f"{name}:{since}:{runs}" in cut_short)
                if due and now - since >= quiet_seconds and not is_being_written(path):
                    arrival = Arrival(path=name, sha256=file_sha256(path))
                    config = dg.RunConfig(ops={"score_arrival": arrival})
                    key = f"{name}:{since}:{runs + 1}"
                    requests.append(dg.RunRequest(key, config, _tags(name)))
                    seen[stamp] = since, runs + 1
            except OSError as error:
                context.log.warning(f"{name} cannot be read: {error.strerror}")
        idle = None if requests else f"Nothing is new. Drop a submission in {where}."
        return dg.SensorResult(requests, idle, cursor=json.dumps(seen))

    return inbox
