"""TRACX (French, Addyman & Mareschal, 2011). Read `plain.py` for the rule."""

from learnability.learners.tracx.learner import Tracx

MODEL = Tracx
