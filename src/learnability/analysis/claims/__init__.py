"""Verdicts on a paper's claims. docs/claims.md gives the criterion for each kind."""
