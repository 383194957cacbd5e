"""Our own learner, which was designed on the battery. Read `plain.py` for the rule."""

from learnability.learners.composite.learner import Composite

MODEL = Composite
