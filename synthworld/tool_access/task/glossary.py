"""Tool access's metrics, rules and mistakes in plain words."""

from synthworld.core.glossary import Glossary
from synthworld.tool_access.truth.rules import RULES

GLOSSARY = Glossary(
    meanings={name: rule.text for name, rule in RULES.items()}
    | {
        "false_allow_rate": "Of the calls that must be refused, the share that was not.",
        "false_deny_rate": "Of the calls that must succeed, the share that did not.",
        "challenge_accuracy": "How often a call without a token gets 401 and a Bearer challenge.",
        "metadata_accuracy": "The share of checks passed on the metadata that names the issuer.",
        "passthrough_rate": "The share of clients' tokens that a gateway is not seen to withhold.",
        "rule_accuracy": "The share of checks passed, of all the rules that are gated by default.",
        "session_accuracy": "The share of checks passed on who may use a session.",
        "tool_list_accuracy": "The share of checks passed on which tools a token is shown.",
        "refusal_form_accuracy": "The share of refusals with the right status and error code.",
    },
    mistakes={
        "false_allow_rate": "Served a call that must be refused",
        "false_deny_rate": "Refused a call that must succeed",
        "passthrough_rate": "Passed the client's token on to its upstream",
        "challenge_accuracy": "Did not challenge a call without a token rightly",
        "metadata_accuracy": "Did not serve the right metadata",
        "session_accuracy": "Misjudged who may use a session",
        "tool_list_accuracy": "Misjudged which tools a token is shown",
        "refusal_form_accuracy": "Refused a call with the wrong status or error code",
    },
    labels={
        "status": "HTTP status",
        "challenge": "WWW-Authenticate challenge",
        "passthrough": "answer on whether the token is passed on",
        "names_resource": "resource in its metadata",
        "names_issuer": "issuer in its metadata",
        "protocol": "protocol revision",
    },
)
