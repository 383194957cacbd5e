"""What people can be asked. Each measure is one file, with its link, its loss and its wording."""

from learnability.comparison.measures.choice import Choice
from learnability.comparison.measures.during_exposure import DuringExposure
from learnability.comparison.measures.guess import Guess
from learnability.comparison.measures.judgment import Judgment
from learnability.comparison.measures.measure import Measure
from learnability.comparison.measures.rating import Rating
from learnability.comparison.measures.reaction_time import ReactionTime
from learnability.comparison.measures.yes_no import YesNo

JUDGMENTS: dict[str, Judgment] = {"choice": Choice(), "yes_no": YesNo(), "rating": Rating()}
"""The answers to a test."""
DURING_EXPOSURE: dict[str, DuringExposure] = {"guess": Guess(), "reaction_time": ReactionTime()}
MEASURES: dict[str, Measure] = {**JUDGMENTS, **DURING_EXPOSURE}
"""By `judgments.question`. A preference has no answers to predict, and so no link."""
