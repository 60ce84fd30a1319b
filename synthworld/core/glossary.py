"""A task's codes in plain words, for everything that people read of a report."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from synthworld.core.report import ANY_FIELD, Failure, Metric, Unlisted
from synthworld.core.rules import AND

WRONG = "wrong"
"""The outcome of a slice that counts every wrong case."""
_INITIALS = re.compile(r"\b(f1|ssd|dsd|rbac|abac|rebac|hr|csv|json|sql|html)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Glossary:
    meanings: Mapping[str, str] = field(default_factory=dict)
    """A sentence for each metric, rule and kind of case whose name does not say enough."""
    mistakes: Mapping[str, str] = field(default_factory=dict)
    """What a system did wrong, by a wrong case's kind, field, spoilt metric or slice."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """A few words for each code that is not plain once its underscores are spaces."""

    def label(self, code: str) -> str:
        if " " in code:  # a name, such as a user's group
            return code
        plain = _INITIALS.sub(lambda found: found[0].upper(), code.replace("_", " "))
        plain = plain.replace("REBAC", "ReBAC")
        return self.labels.get(code, plain)

    def heading(self, code: str) -> str:
        label = self.label(code)
        return label[:1].upper() + label[1:]

    def meaning(self, code: str) -> str:
        """Empty if it has none. A combination of rules has those of its parts."""
        parts = [code] if code in self.meanings else code.split(AND)
        return " ".join(self.meanings[part] for part in parts if part in self.meanings)

    def explain(self, metric: Metric) -> str:
        """An accuracy or an error rate that says what it counts needs no entry."""
        if metric.name in self.meanings or not metric.support_meaning:
            return self.meaning(metric.name)
        answer = self.label(metric.field or ANY_FIELD)
        verdict = "wrong" if metric.lower_is_better else "right"
        return f"Of the {metric.support_meaning}, the share with the {verdict} {answer}."

    def mistake(self, case: Failure | Unlisted) -> str:
        """The entry of its kind or, if it has an answer, the first entry that fits."""
        if case.kind and case.kind in self.mistakes:
            return self.mistakes[case.kind]
        answer = self.label(case.field or ANY_FIELD)
        if case.is_blank:
            return f"Gave no {answer}"
        keys = {case.field, *case.spoils, *(value for _, value in case.within)}
        fitting = (said for key, said in self.mistakes.items() if key in keys)
        return next(fitting, f"Gave the wrong {answer}")

    def counting(self, dimension: str, outcome: str) -> str:
        """The title of the slices that have this dimension and outcome."""
        by = f" by {self.label(dimension)}" if dimension != "overall" else ""
        if outcome in self.mistakes:
            return f"{self.mistakes[outcome]}{by and ','}{by}"
        return f"Wrong cases{by}" if outcome == WRONG else f"Errors{by}: {self.label(outcome)}"
