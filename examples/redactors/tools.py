"""Three more redactors as classes, for `synthworld run examples/redactors/tools.py:CLASS`."""

import os
from importlib import import_module
from importlib.metadata import version
from typing import Any


class Scrubadub:
    """Its default detectors. It answers with text."""

    def __init__(self) -> None:
        self.version = version("scrubadub")
        self.scrubber = import_module("scrubadub").Scrubber()

    def redact(self, document: Any) -> Any:
        return self.scrubber.clean(document.text)


class DataFog:
    """Its default engine, which has patterns alone. It answers with text."""

    def __init__(self) -> None:
        os.environ["DATAFOG_NO_TELEMETRY"] = "1"
        self.version = version("datafog")
        self.datafog = import_module("datafog")

    def redact(self, document: Any) -> Any:
        return self.datafog.sanitize(document.text)


class Spacy:
    """Every entity that a pipeline finds. It answers with spaCy's own spans."""

    def __init__(self) -> None:
        self.pipeline = import_module("spacy").load(os.environ["SYNTHWORLD_SPACY_MODEL"])
        self.version = "{}, {lang}_{name} {version}".format(version("spacy"), **self.pipeline.meta)

    def redact(self, document: Any) -> Any:
        return self.pipeline(document.text).ents
