"""PARSER (Perruchet & Vinter, 1998). Read `plain.py` for the rule."""

from learnability.learners.parser.learner import Parser

MODEL = Parser
