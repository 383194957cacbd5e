"""Figures and the report page, drawn from the tidy tables."""
