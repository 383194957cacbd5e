"""The figures of a study of sequences, and its section of the report."""
