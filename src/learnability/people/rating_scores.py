"""Each verb model against people's ratings, beside two baselines. The unit is the verb."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from learnability.learners.streams import Stream, stream
from learnability.notes import join_notes
from learnability.people.entrants import BASELINE
from learnability.people.ratings import Ratings
from learnability.stats.resampling import RESAMPLES, central
from learnability.verbs.counts import Counts

SHARE = "(smoothed share)"
NO_NEGATIVE_EVIDENCE = (
    "Not applicable: the counts have no ungrammatical sentences, so logistic regression has no "
    "negative evidence to learn from."
)


def by_verb(ratings: Ratings, counts: Counts, verdicts: pd.DataFrame) -> pd.DataFrame:
    """A row for each model and rated verb. The smoothed share adds 1 to each of a verb's counts."""
    good = pd.DataFrame(counts.grammatical, counts.verbs, counts.structures)
    heard = good.sum(axis=1)
    share = (good[ratings.structure] + 1) / (heard + len(counts.structures))
    models = verdicts[verdicts["structure"] == ratings.structure][["model", "verb", "estimate"]]
    models = pd.concat(
        [models, pd.DataFrame({"model": SHARE, "verb": counts.verbs, "estimate": share.to_numpy()})]
    )
    people = pd.DataFrame(map(vars, ratings.verbs)).rename(columns={"mean": "rating"})
    table = models.merge(people.astype({"standard_error": float}))
    predicted = [
        _left_one_out(own["estimate"], own["rating"])
        for _, own in table.groupby("model", sort=False)
    ]
    return table.assign(heard=table["verb"].map(heard), predicted=np.concatenate(predicted))


def scores(table: pd.DataFrame, caveats: dict[str, str]) -> pd.DataFrame:
    """`caveats` has each model's note. Every model gets the same resamples of the verbs."""
    models = {str(name): own for name, own in table.groupby("model", sort=False)}
    people = models[SHARE]["rating"].to_numpy()
    random = np.random.Generator(stream(1, Stream.RESAMPLING))
    size = len(people)
    drawn = random.integers(size, size=(RESAMPLES, size))
    shuffled = random.permuted(np.tile(people, (RESAMPLES, 1)), axis=1)
    shares = models[SHARE]["estimate"].to_numpy()
    share_rho, share_rhos = spearman(shares, people), spearman(shares[drawn], people[drawn])
    base = ((people.sum() - people) / (size - 1) - people) ** 2
    ceiling = np.sqrt((models[SHARE]["standard_error"].to_numpy() ** 2).mean())

    def error(squares: np.ndarray) -> dict[str, object]:
        resampled = np.sqrt(squares[drawn].mean(axis=1))
        low, high = central(resampled)
        beats = central(resampled - np.sqrt(base[drawn].mean(axis=1)))[1] < -1e-9
        return {
            "score": np.sqrt(squares.mean()),
            "low": low,
            "high": high,
            "ceiling": ceiling,
            "beats_baseline": beats,
        }

    rows = []
    for name, own in models.items():
        ours = own["estimate"].to_numpy()
        rho, rhos = spearman(ours, people), spearman(ours[drawn], people[drawn])
        as_high = (spearman(ours, shuffled) >= rho - 1e-12).sum()
        row = {"model": name, "verbs": size, "correlation": rho}
        row |= dict(zip(("correlation_low", "correlation_high"), central(rhos), strict=True))
        row["p_shuffled"] = np.nan if np.isnan(rho) else (as_high + 1) / (RESAMPLES + 1)
        if name != SHARE:
            row["lead"] = rho - share_rho
            row |= dict(zip(("lead_low", "lead_high"), central(rhos - share_rhos), strict=True))
        alike = "The correlation is undefined: the model, or people, treat all verbs alike."
        note = join_notes(alike if np.isnan(rho) else "", caveats.get(name, ""))
        rows.append(row | error((own["predicted"].to_numpy() - people) ** 2) | {"note": note})
    rows.append({"model": BASELINE, "verbs": size, **error(base), "note": ""})
    if "logistic" not in models:
        row = {"model": "logistic", "verbs": size, "beats_baseline": False}
        rows.append(row | {"note": NO_NEGATIVE_EVIDENCE})
    return pd.DataFrame(rows)


def spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Along the last axis. Values that differ only by rounding tie."""
    a, b = (
        rankdata(each.round(12), axis=-1) - (each.shape[-1] + 1) / 2 for each in (first, second)
    )
    with np.errstate(invalid="ignore"):
        return (a * b).sum(axis=-1) / np.sqrt((a**2).sum(axis=-1) * (b**2).sum(axis=-1))


def _left_one_out(estimates: pd.Series, ratings: pd.Series) -> np.ndarray:
    """Each verb's rating, from a line through the others. A line that would fall is kept level."""
    x, y, predicted = estimates.to_numpy().round(12), ratings.to_numpy(), []
    for verb in range(len(x)):
        others_x, others_y = np.delete(x, verb), np.delete(y, verb)
        slope = np.cov(others_x, others_y)[0, 1] / others_x.var(ddof=1) if np.ptp(others_x) else 0
        predicted.append(others_y.mean() + max(slope, 0) * (x[verb] - others_x.mean()))
    return np.clip(predicted, 0, 100)
