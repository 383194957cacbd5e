"""The tables of a study of sequences: answers, scores, and their means and tests."""
