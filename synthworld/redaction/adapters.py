"""Presidio with its anonymizer, and Hugging Face's token classifiers, as systems under test."""

from collections.abc import Iterator
from importlib.metadata import version
from types import SimpleNamespace
from typing import Any, BinaryIO

from synthworld.core.package import Tree
from synthworld.core.system import About, Options
from synthworld.engines import presidio as engine
from synthworld.engines import token_classifier
from synthworld.engines.policy import extra
from synthworld.redaction.questions import QUESTIONS
from synthworld.redaction.records import Document

BERT = "dslim/bert-base-NER"


class Presidio:
    """Its default recognisers and operator. Like its defaults, it reads every text as English."""

    def __init__(self, model: str | None = None) -> None:
        self.anonymizer = extra("presidio", "presidio_anonymizer").AnonymizerEngine()
        self.analyzer, models = engine.analyzer()
        if model:
            self.analyzer.registry.add_recognizer(engine.recogniser_of(model))
        self.about = About(", ".join(filter(None, (version("presidio-analyzer"), models, model))))

    def redact(self, document: Document) -> dict[str, Any]:
        found = self.analyzer.analyze(document.text, "en")
        spans = sorted((each.entity_type, each.start, each.end) for each in found)
        return {"text": self.anonymizer.anonymize(document.text, found).text, "spans": spans}


def _run(system: Any, public: Tree, out: BinaryIO, options: Options) -> About | None:
    """A model is loaded before this, since its download may take longer than an answer may."""

    def opening(options: Options) -> Iterator[Any]:
        yield system

    return QUESTIONS.adapter(opening)(public, out, options)


def presidio(public: Tree, out: BinaryIO, options: Options) -> About | None:
    return _run(Presidio(), public, out, options)


def presidio_bert(public: Tree, out: BinaryIO, options: Options) -> About | None:
    return _run(Presidio(options.model or BERT), public, out, options)


def transformers(public: Tree, out: BinaryIO, options: Options) -> About | None:
    classify = token_classifier.load(options.model)
    about = About(f"{version('transformers')}, {options.model}")
    system = SimpleNamespace(redact=lambda document: classify(document.text), about=about)
    return _run(system, public, out, options)
