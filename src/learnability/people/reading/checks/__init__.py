"""Checks of a reading against the columns that were not read. Each gives doubts."""
