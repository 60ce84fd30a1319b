"""The broker-removal family."""

from synthworld.broker_removal.config import BrokerRemovalConfig
from synthworld.broker_removal.records import TABLES
from synthworld.broker_removal.task.wording import GLOSSARY, explain
from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Family, Task, lazy_within
from synthworld.worlds.population.family import by_town

own = lazy_within(__package__)

TASK = Task(
    name="broker-removal",
    description="People-search sites publish listings: pages with a person's name, age and "
    "addresses. At each visit to one, say which subscriber of a removal service it is about, if "
    "any, and whether it still shows, was removed or has come back.",
    glossary=GLOSSARY,
    suffix=".jsonl",
    prediction=own("task.prediction:Assessment"),
    validate=own("task.prediction:READER.validate"),
    score=own("task.scoring:score"),
    explain=explain,
    diagnose=own("faults.running:diagnose"),
    questions=own("questions:QUESTIONS"),
    baselines={
        "believes-confirmations": own("baselines:believes_confirmations"),
        "name-alone": own("baselines:name_alone"),
        "reference": own("baselines:reference"),
    },
    headline=(
        "false_removed_rate",
        "missed_removal_rate",
        "false_match_rate",
        "missed_listing_rate",
        "state_accuracy",
        "days_to_notice_return",
    ),
    extent=("visit", ("owner_accuracy",)),
)
FAMILY = Family(
    name="broker-removal",
    description="Listings on people-search sites, visited over months of removals and returns.",
    version="1.0.0",
    configure=BrokerRemovalConfig.from_request,
    generate=by_town(own("generate.timeline:town_rows")),
    check=own("truth.check:check"),
    tables=lambda: TABLES,
    secrets=own("truth.check:secrets"),
    fingerprints=own("truth.check:fingerprints"),
    tasks=(TASK,),
    goldens={"broker-removal-v1": {"seed": DEFAULT_SEED + 41}},
    audit=own("faults.running:audit"),
    view=own("view:BrokerRemovalView"),
    limits=(
        "The sites are invented, and their pages come parsed. It says nothing about crawling, "
        "filling in forms, or how often real brokers behave in these ways."
    ),
)
