"""Presidio's analyzer, set up so that it downloads nothing by itself."""

import os
import sys
from typing import Any

from synthworld.core.errors import SynthWorldError
from synthworld.engines import token_classifier
from synthworld.engines.policy import extra

PIPELINE_VARIABLE = "SYNTHWORLD_SPACY_MODEL"
PIPELINES = ("en_core_web_lg", "en_core_web_md", "en_core_web_sm")


def _pipeline() -> Any:
    spacy = extra("presidio", "spacy")
    name = os.environ.get(PIPELINE_VARIABLE) or next(filter(spacy.util.is_package, PIPELINES), None)
    if name is None:
        print(
            "No spaCy pipeline is installed, so Presidio runs its patterns alone. For names, dates"
            f" and context words too: python -m spacy download {PIPELINES[0]}",
            file=sys.stderr,
        )
        return spacy.blank("en")
    try:
        return spacy.load(name)
    except OSError:
        remedy = f"set {PIPELINE_VARIABLE} to an installed pipeline or to its folder"
        raise SynthWorldError("is not a spaCy pipeline", name, remedy) from None


def analyzer() -> tuple[Any, str]:
    """An analyzer in Presidio's default configuration, and the name of its spaCy pipeline.

    Left to itself, Presidio downloads a spaCy pipeline and the public suffix list.
    """
    presidio, pipeline = extra("presidio", "presidio_analyzer"), _pipeline()
    engines = presidio.nlp_engine
    defaults = engines.NlpEngineProvider().nlp_configuration["ner_model_configuration"]
    engine = engines.SpacyNlpEngine(None, engines.NerModelConfiguration.from_dict(defaults))
    engine.nlp = {"en": pipeline}
    found = presidio.AnalyzerEngine(nlp_engine=engine)
    bundled = extra("presidio", "tldextract").TLDExtract(cache_dir=None, suffix_list_urls=())
    for recognizer in found.registry.get_recognizers("en", ["EMAIL_ADDRESS"]):
        recognizer.validate_result = lambda address: bundled(address).fqdn != ""
    name = "{lang}_{name} {version}".format(**pipeline.meta) if pipeline.pipe_names else "no model"
    return found, name


def recogniser_of(model: str) -> Any:
    """Presidio's own recogniser for a Hugging Face model, with its defaults."""
    recognisers = extra("presidio", "presidio_analyzer.predefined_recognizers")
    with token_classifier.loading(model):
        return recognisers.HuggingFaceNerRecognizer(model_name=model)
