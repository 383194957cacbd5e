"""The segmenter of Goldwater, Griffiths and Johnson (2009). Read `plain.py` for the rule."""

from learnability.learners.segmenter.learner import Segmenter

MODEL = Segmenter
