"""Agent authority in Explorer: which part to show, its graph, its truth and its scripts."""

from pathlib import Path

from synthworld.core.family import lazy_within
from synthworld.explorer.family_view import View

_own = lazy_within(__package__)
_WEB = Path(__file__).parent / "web"
_SCRIPTS = "agents", "events", "groups", "map", "story", "grants", "page"


class AgentView(View):
    first_kind = "action_attempt"
    tenant_kind = "organisation"
    web_files = tuple(
        _WEB / f"{name}.js"
        for name in ("agents", "events", "groups", "map", "story", "grants", "page")
    )
    evaluator_web_files = tuple(
        _WEB / name for name in ("verdicts.js", "twins.js", "cases.js", "cases.css")
    )
    room = 200
    fits = _own("projection:fits")
    project = _own("projection:project")
    annotate = _own("truth:annotate")
    notes = _own("truth:notes")
    companions = _own("truth:companions")
    answers = _own("truth:answers")
