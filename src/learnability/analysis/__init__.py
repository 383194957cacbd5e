"""Scores and statistics, as data frames."""
