"""A report in a notebook: its page, and its metrics and wrong cases as data frames."""

from contextlib import suppress
from html import escape

import pandas as pd

from synthworld import api
from synthworld.core import text
from synthworld.core.errors import SynthWorldError
from synthworld.core.report import Report
from synthworld.explorer import views
from synthworld.explorer.submissions import glossary_of, task_of
from synthworld.scoring.summary import summary

_METRIC_COLUMNS = "metric", "scope", "value", "low", "high", "support", "lower_is_better", "meaning"
_CASE_COLUMNS = "id", "mistake", "kind", "rule", "scope", "field", "expected", "observed", "why"


def as_html(report: Report) -> str:
    """The page is a whole document, so a frame keeps its styles and the notebook's apart."""
    page = escape(_page(report).decode())
    style = "width: 100%; height: 40em; border: 0; resize: vertical"
    return (
        f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
    )


def as_text(report: Report) -> str:
    found = task_of(report)
    return summary(report, found[1]) if found else text.wrong_cases(report)


def _page(report: Report) -> bytes:
    """With each case's evidence, if the benchmark is still where it was scored."""
    reports = {report.system or "predictions": report}
    if scored_on := api.SCORED_ON.get(report.artifact_checksums):
        with suppress(SynthWorldError, OSError), api.load(*scored_on) as package:
            return views.report_page(reports, package)
    return views.report_page(reports)


def metrics_table(report: Report) -> pd.DataFrame:
    """A field that the system does not report has no value, which is not a score of 0."""
    glossary, rows = glossary_of(report), []
    for metric in report.metrics:
        value = None if metric.reported == 0 else metric.value
        figures = value, *(metric.interval or (None, None)), metric.support
        about = metric.lower_is_better, glossary.explain(metric)
        rows.append((metric.name, metric.scope, *figures, *about))
    table = pd.DataFrame(rows, columns=list(_METRIC_COLUMNS))
    return table.astype({"value": float, "low": float, "high": float})


def wrong_cases_table(report: Report) -> pd.DataFrame:
    """Where a long report keeps only a case's id, the last three columns are empty."""
    glossary = glossary_of(report)
    rows = [dict(case, mistake=glossary.mistake(case)) for case in report.failures]
    for alike in report.unlisted:
        shared = dict(alike, mistake=glossary.mistake(alike))
        rows += [shared | {"id": id} for id in alike.ids]
    return pd.DataFrame(rows, columns=list(_CASE_COLUMNS))
