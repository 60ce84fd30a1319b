"""The metrics and mistakes of inferred ties in plain words."""

from synthworld.core.glossary import Glossary

GLOSSARY = Glossary(
    meanings={
        "edge_precision": "Of the ties that were claimed, the share that is true.",
        "edge_recall": "Of the true ties, the share that was found.",
        "edge_f1": "The harmonic mean of the ties' precision and recall.",
        "evidence_backed_recall": "Of the true ties, the share found and cited rightly.",
        "citation_precision": "Of the links cited as evidence, the share that proves its tie.",
    },
    mistakes={
        "missed_edge": "Missed a tie that both sides confirm",
        "false_edge": "Claimed a tie without evidence from both sides",
        "miscited_edge": "Found a tie, but did not cite its evidence rightly",
    },
    labels={
        "edge_precision": "precision of ties",
        "edge_recall": "recall of ties",
        "edge_f1": "F1 of ties",
        "edge_kind": "kind of tie",
        "neighbor": "neighbours, by their addresses",
        "social": "contacts, by their profiles",
        "unilateral_control": "link that goes one way only",
    },
)
