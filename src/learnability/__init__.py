"""Replicate and extend studies of artificial-language learning."""

__version__ = "0.1.0"
