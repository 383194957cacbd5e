"""results/report.html. Every number on it is read from a result file."""
