"""Replicate and extend studies of artificial-language learning."""
