"""Our own services: two that make a well-known mistake, and the one that applies the rules."""

from synthworld.broker_removal.faults.catalogue import BelievesConfirmations, MatchesByNameAlone
from synthworld.broker_removal.questions import QUESTIONS
from synthworld.broker_removal.truth.tracker import Tracker

believes_confirmations = QUESTIONS.baseline(BelievesConfirmations)
name_alone = QUESTIONS.baseline(MatchesByNameAlone)
reference = QUESTIONS.baseline(Tracker)
