"""Fitting learners' settings to people's answers: the plan, the evidence and the estimates."""
