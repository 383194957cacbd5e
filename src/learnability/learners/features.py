"""The lexicon's codes as features, in whatever units they were written."""

import numpy as np


def centred(codes: list[list[float]]) -> np.ndarray:
    """A row for each word, with each feature rescaled to run from -1 to 1.

    A feature on which all words agree tells them apart in no way, and is left out.
    """
    values = np.array(codes, np.float64)
    values = values[:, np.ptp(values, axis=0) > 0]
    return 2 * (values - values.min(axis=0)) / np.ptp(values, axis=0) - 1
