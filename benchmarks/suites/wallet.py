"""The `wallet` family, beside the reference library `sd-jwt` 0.10.4 on the same people's claims.

The first three rows are CPU time for one presentation, inside one process, as the least of three
runs. Our plain presentations include signing a status list for those credentials that have one.
Our whole build also verifies each presentation for its truth, and makes the wallets of the
`disclosure` task. The last row adds up `build`, `verify`, and `run` and `evaluate` of both tasks.
"""

import json
import subprocess
from time import process_time

from benchmarks.suites.families import Job, whole_job
from benchmarks.timing import Row, scaling
from examples.wallet.libraries import INSTALLED, PYTHON
from synthworld import api
from synthworld.core.draws import Streams
from synthworld.wallet.generate.drafts import Draft, Scene
from synthworld.wallet.generate.world import Trust, holders
from synthworld.wallet.records import VERDICTS

ROOT = INSTALLED.parents[1]
COUNT, REPEATS, LARGE, TIMES = 3000, 3, 40_000, 2


def plain_drafts():
    streams = Streams.of("benchmark")
    trust, people, draws = Trust(streams), holders(streams), streams.draws("scenes")
    return (Draft(Scene(trust, people, (), 0, draws, ()), "n" * 64) for _ in range(COUNT))


def presenting():
    drafts, started = plain_drafts(), process_time()
    for draft in drafts:
        draft.case("id")
    return (process_time() - started) / COUNT


def building(bench):
    started = process_time()
    package = api.build("wallet", bench.path(), api.Request(size=COUNT))
    return (process_time() - started) / sum(1 for _ in VERDICTS.rows(package))


def library():
    jobs = []
    for draft in plain_drafts():
        holder, claims = draft.scene.holder, draft.main.credential.claims
        facts = holder.facts[draft.main.kind]
        plain = {name: claims[name] for name in claims.keys() - facts.keys() - {"cnf", "_sd_alg"}}
        jobs.append([holder.person.id, plain, facts])
    command = PYTHON, ROOT / "examples/wallet/sd_jwt_issuer.py"
    said = subprocess.check_output(command, input=json.dumps(jobs).encode())
    return [float(each) / COUNT for each in said.split()]


def beside(job, ours, name, other):
    ratio = other / ours
    times = f"{ours * 1e6:.0f} µs", f"{name}: {other * 1e6:.0f} µs"
    return Row(job, *times, f"{ratio:.1f}× as fast", f"{TIMES}×", ratio >= TIMES)


def rows(bench):
    subprocess.run(["bash", ".ci/install-wallet.sh"], cwd=ROOT, check=True)
    runs = [(presenting(), building(bench), *library()) for _ in range(REPEATS)]
    plain, whole, issuing, verifying = map(min, zip(*runs, strict=True))
    yield beside("Issuing and presenting", plain, "`sd-jwt`", issuing)
    yield beside("The whole build", whole, "`sd-jwt`, issuing and presenting", issuing)
    yield beside("The whole build", whole, "`sd-jwt`, verifying too", issuing + verifying)
    large, tenth = (whole_job(bench, Job("wallet", size))[0] for size in (LARGE, LARGE // 10))
    yield scaling(f"The whole job, size {LARGE:,}", large, tenth)
