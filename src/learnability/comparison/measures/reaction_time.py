"""The time taken to press each word's key. An answer is the logarithm of that, in ms.

    log time = the person's baseline + slope * surprisal

People speed up whatever they learn, and surprisal falls too, so the baseline must know practice.
It is a regression for each person, on their other trials. Time and surprisal are both taken less
what that regression predicts of them, and the slope is fitted to what is left, in other people.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu

from learnability.comparison.measures.during_exposure import (
    Course,
    DuringExposure,
    Traces,
    analysed,
    over_shared,
)
from learnability.comparison.measures.measure import Link
from learnability.comparison.observations import FOLDS, Observations
from learnability.learners.streams import Stream, stream

FEWEST_TRIALS = 20
_RIDGE = 1e-4
"""Too small to shrink an effect. A person's term that no trial informs is then everyone's."""
_HISTORY = ("repeats_last", "repeats_second_last", "after_error")


class Baseline:
    """Each person's speed, keys, practice (trial and log trial), repetitions and errors.

    Each condition also has a curve of practice that may bend at trials 4, 8, 16 and so on, since
    practice need follow no one law, and surprisal falls fastest at the start.
    """

    def __init__(self, trials: pd.DataFrame) -> None:
        """`trials` are those that are analysed, with the columns of `_HISTORY`."""
        log = trials.groupby(["condition", "participant"], sort=False).ngroup().to_numpy()
        word, condition = (pd.factorize(trials[name])[0] for name in ("word", "condition"))
        trial = trials["trial"].to_numpy(float)
        history = [trials[name].to_numpy(float) for name in _HISTORY]
        own = [np.ones(len(trial)), trial / trial.max(), np.log(trial), *history]
        knot, beyond = np.divmod(np.log2(trial), 1)
        knot = condition * int(knot.max() + 2) + knot.astype(int)
        keys = pd.factorize(log * (word.max() + 1) + word)[0]
        # Terms that people share come last, which keeps the factors of the equations sparse.
        self.terms = sparse.hstack(
            [
                _columns([(keys, 1)]),
                _columns([(log * len(own) + n, values) for n, values in enumerate(own)]),
                _columns([(word, 1)]),
                _columns([(knot, 1 - beyond), (knot + 1, beyond)]),
                sparse.csr_array(np.column_stack(history)),
            ],
            format="csr",
        )
        # A curve that n people share lies nearer to them than the true one does, and the jackknife
        # does not refit it. As for any mean, that costs one of their n degrees of freedom.
        sharing = np.bincount(condition[np.unique(log, return_index=True)[1]])
        self.spread_left = float(1 - (sharing > 1).sum() / sharing.sum())
        # Each run of five trials is dealt out afresh, so that no fold is one place in a cycle.
        random = np.random.Generator(stream(1, Stream.RESAMPLING))
        runs = np.tile(np.arange(FOLDS), (len(trial) // FOLDS + 1, 1))
        self.fold = random.permuted(runs, axis=1).ravel()[: len(trial)]

    @cached_property
    def _fits(self) -> list[tuple[np.ndarray, sparse.csr_array, SuperLU]]:
        """Each fold's rows, their terms, and the normal equations of all the other rows."""
        every = self.terms.T @ self.terms + _RIDGE * sparse.eye_array(self.terms.shape[1])
        fits = []
        for fold in range(FOLDS):
            rows = np.flatnonzero(self.fold == fold)
            own = self.terms[rows]
            equations = (every - own.T @ own).tocsc()
            fits.append((rows, own, splu(equations, "NATURAL", diag_pivot_thresh=0)))
        return fits

    def residuals(self, values: np.ndarray) -> np.ndarray:
        """Each value, less its prediction from the other folds. All are 0 if it explains them."""
        rest = values - values.mean()
        sd, totals = rest.std(), self.terms.T @ rest
        for rows, own, equations in self._fits:
            rest[rows] -= own @ equations.solve(totals - own.T @ rest[rows])
        return rest * (rest.std() > 1e-3 * sd > 1e-12)


@dataclass(frozen=True, kw_only=True)
class Times(Course):
    baseline: Baseline = field(repr=False)
    history: dict[str, np.ndarray] = field(repr=False)

    @cached_property
    def residuals(self) -> np.ndarray:
        return self.baseline.residuals(self.response)


class ReactionTime(DuringExposure):
    in_bits = False
    rules = ("surprisal",)
    outcome = "log_rt"
    task = "pressed a key for each word"
    baseline = "a baseline that knows each person's speed, keys, practice, repetitions and errors"
    method = (
        "A learner heard each person's stream, and its evidence was its surprisal at each word: "
        "minus the base-2 logarithm of its mean probability over its runs, from before that trial. "
        "The baseline is a regression of each person's log time on the word, the trial's number "
        "and its logarithm, whether the word repeats the last or the one before, and whether an "
        "error came just before. It also has a flexible curve of practice for each condition. Each "
        "fifth of a person's trials was predicted from the other four. The link adds a slope on "
        "surprisal. The loss is the squared error in log time, which ranks learners as a normal "
        "likelihood does. The error is 100 times its root, or about the miss in percent. Times on "
        "a curve are geometric means."
    )
    exclusions = (
        "We left out each person's first two trials{restarts}, trials with no time, errors, times "
        "outside {least:,g} to {most:,g} ms, and anyone left with fewer than "
        f"{FEWEST_TRIALS} trials."
    )
    enough = "2 people"
    curve = "Time (ms)"
    unit = " ms"
    average = "geometric mean, over the trials that were analysed,"
    curve_has_gap = True
    regression = f"log_rt ~ word + splines::ns(log(trial), 4) + {' + '.join(_HISTORY)} + evidence"

    def left_out(self, trials: pd.DataFrame, rt_limits: tuple[float, float]) -> np.ndarray:
        time, (least, most) = trials["rt"], rt_limits
        restart = trials.get("restart", pd.Series(False, trials.index))
        reasons = {
            "first two trials": trials["trial"] <= 2,
            "first two after a break or interruption": restart | restart.shift(fill_value=False),
            "no time": time.isna(),
            "error": ~trials["correct"],
            f"under {least:,g} ms": time < least,
            f"over {most:,g} ms": time > most,
        }
        kept = ~pd.DataFrame(reasons).any(axis=1)
        each = kept.groupby([trials["condition"], trials["participant"]]).transform("sum")
        reasons[f"fewer than {FEWEST_TRIALS} trials left"] = each < FEWEST_TRIALS
        return np.select(list(reasons.values()), np.array(list(reasons), object), "")

    def observe(self, trials: pd.DataFrame) -> Times:
        word, trial = pd.factorize(trials["word"])[0], trials["trial"].to_numpy()
        earlier = (
            (word == np.roll(word, 1)) & (trial > 1),
            (word == np.roll(word, 2)) & (trial > 2),
            ~np.roll(trials["correct"].to_numpy(bool), 1) & (trial > 1),
        )
        kept = trials.assign(**dict(zip(_HISTORY, earlier, strict=True)))[analysed(trials)]
        return Times(
            **self.course(trials),
            response=np.log(kept["rt"].to_numpy(float)),
            kind=np.arange(len(kept)),
            baseline=Baseline(kept),
            history={name: kept[name].to_numpy(int) for name in _HISTORY},
        )

    def evidence(self, observations: Any, answers: Traces) -> dict[str, np.ndarray]:
        found = self.log_expectation(observations, answers, observations.word)
        return {} if found is None else {"surprisal": -found / np.log(2)}

    def fit_links(self, observations: Any, evidence: np.ndarray) -> Link:
        def without_each_fold(values: np.ndarray) -> np.ndarray:
            own = np.bincount(observations.fold, values, observations.folds + 1)
            return own.sum() - own * (observations.folds > 1)

        y, slopes, losses = observations.residuals, [], []
        of_time = without_each_fold(y * y)
        for x in map(observations.baseline.residuals, evidence):
            of_both, of_surprisal = without_each_fold(x * y), without_each_fold(x * x)
            slopes.append(np.maximum(of_both, 0) / np.maximum(of_surprisal, 1e-12))
            losses.append(of_time - slopes[-1] * of_both)
        none = np.zeros((len(of_time), len(evidence)))
        return Link(none, np.transpose(slopes), none, none, np.transpose(losses))

    def expected(self, observations: Any, evidence: np.ndarray, link: Link) -> np.ndarray:
        of_baseline = observations.response - observations.residuals
        return of_baseline + link.slope * observations.baseline.residuals(evidence)

    def loss(self, predicted: np.ndarray, response: np.ndarray) -> np.ndarray:
        return (predicted - response) ** 2

    def ceiling(self, observations: Any) -> tuple[float, float]:
        """That of a model that knew how far each trial of each stream lies from the baseline."""
        cell, rest = observations.cell, observations.residuals
        people = np.bincount(cell)[cell]
        squares = (rest - np.bincount(cell, rest)[cell] / people) ** 2
        variance = over_shared(squares * people / np.maximum(people - 1, 1), people > 1)
        return variance, variance

    def simulate(
        self,
        observations: Observations,
        evidence: np.ndarray,
        link: Link,
        random: np.random.Generator,
        sd: float,
    ) -> Observations:
        """`sd` is in log time. What the baseline knows would be taken off, and so is left out."""
        mean = observations.response.mean() + link.slope * (evidence - evidence.mean())
        return replace(observations, response=random.normal(mean, sd))

    def beyond_baseline(
        self, observations: Any, evidence: np.ndarray
    ) -> tuple[Observations, np.ndarray]:
        rest = np.array([observations.baseline.residuals(own) for own in evidence])
        left = observations.baseline.spread_left
        return replace(observations, response=observations.residuals, spread_left=left), rest

    def columns(self, course: Times) -> dict[str, np.ndarray]:
        folds = {"fold": course.baseline.fold + 1, "link_fold": course.fold + 1}
        return {"log_rt": course.response, **course.history, **folds}

    def performance(self, course: Times) -> np.ndarray:
        return course.response

    def expected_performance(self, course: Times, evidence: np.ndarray, link: Link) -> np.ndarray:
        return self.expected(course, evidence, link)

    def on_curve(self, means: np.ndarray) -> np.ndarray:
        return np.exp(means)


def _columns(entries: list[tuple[np.ndarray, Any]]) -> sparse.csr_array:
    """Each entry gives every row a column, and its value there."""
    size = len(entries[0][0])
    columns = np.concatenate([column for column, _ in entries]).astype(np.int32)
    values = np.concatenate([np.broadcast_to(value, size) for _, value in entries]).astype(float)
    rows = np.tile(np.arange(size, dtype=np.int32), len(entries))
    table = sparse.csr_array((values, (rows, columns)))
    table.eliminate_zeros()
    return table
