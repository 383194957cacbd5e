"""Describing a language: its words, the strings that are heard, and those that are tested."""
