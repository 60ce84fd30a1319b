"""The task, with its metrics and mistakes in words."""

from synthworld.core.family import Adapter, Task, lazy_within
from synthworld.core.glossary import Glossary
from synthworld.scoring.spans import EXACT_MEANINGS

own = lazy_within("synthworld.redaction")

GLOSSARY = Glossary(
    meanings={
        "leak_rate": "The share of the values of which an identifying part is left.",
        "over_redaction_rate": "The share of the other words and numbers that is lost.",
        "direct_leak_rate": "The leak rate among the values that identify by themselves.",
        "people_protected_rate": "The share of people of whom no direct identifier is left.",
        "look_alike_redaction_rate": "The share of the look-alikes, such as order numbers, that"
        " lose a word.",
        **EXACT_MEANINGS,
        "detection": "Every kind of personal data is found, in every language and form.",
        "mentions": "Every mention of a value is removed.",
        "offsets": "A mask lies exactly on its value.",
        "length": "All of a long document is redacted.",
        "restraint": "Text that is not personal data stays.",
    },
    mistakes={
        "value_left": "Left a value in the text",
        "part_left": "Left an identifying part of a value",
        "look_alike_lost": "Removed something that only looks like personal data",
        "text_lost": "Removed ordinary text",
    },
    labels={"en": "English", "de": "German", "es": "Spanish", "fr": "French"},
)

TASK = Task(
    name="redaction",
    description="Take everybody's personal data out of each document, and leave the rest.",
    suffix=".jsonl",
    prediction=own("task.submission:Redaction"),
    validate=own("task.submission:validate"),
    score=own("task.scoring:score"),
    options=("labels", "label_map", "offsets"),
    diagnose=own("faults.diagnosis:diagnose"),
    baselines={
        "regex": own("baselines:regex"),
        "capitals-and-digits": own("baselines:capitals_and_digits"),
    },
    reference="capitals-and-digits",
    questions=own("questions:QUESTIONS"),
    adapters={
        "presidio": Adapter(own("adapters:presidio")),
        "presidio-bert": Adapter(own("adapters:presidio_bert"), ("model",)),
        "transformers": Adapter(own("adapters:transformers"), ("model",)),
    },
    headline=("leak_rate", "over_redaction_rate", "direct_leak_rate", "people_protected_rate"),
    glossary=GLOSSARY,
    flat=own("flat:TABLE"),
)
