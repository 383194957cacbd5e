"""How well the HBM's sampler does, as ratios in one run: `python benchmarks/hbm.py`.

Writes benchmarks/results/hbm.csv, and fails if a target is missed. A ratio above 1 means that we
are ahead. Everything runs on one core. Times are CPU times, with warm-up but without compiling;
each is the best of several turns, which the two sides take alternately.
"""

import csv
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from arviz_stats.base import array_stats

from learnability.learners.hbm.sampler import WARMUP, Prior, advance, start
from learnability.verbs.counts import Counts, read_counts
from learnability.verbs.posterior import MAX_R_HAT, MIN_ESS

RESULTS = Path(__file__).parent / "results" / "hbm.csv"
TABLE_1 = Path(__file__).parent.parent / "config" / "hsu_griffiths" / "counts.csv"
PRIOR = Prior(alpha_rate=1.0, beta_concentration=1.0)
CHAINS, ITERATIONS, TURNS = 4, 10_000, 3
SPEED_TARGET, MEMORY_LIMIT = 10, 2000

Row = tuple[str, float, float, str, float]


def generate(verbs: int, structures: int, tokens: int) -> np.ndarray:
    """Counts from the model itself, with alpha = 2 and the verbs' frequencies by Zipf's law."""
    random = np.random.default_rng(1)
    zipf = 1 / np.arange(1, verbs + 1)
    theta = random.dirichlet(2 * random.dirichlet(np.ones(structures)), verbs)
    return random.multinomial(random.multinomial(tokens, zipf / zipf.sum()), theta)


def ours(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    chains = [
        advance(start(counts, PRIOR, 1, chain), counts, PRIOR, WARMUP + ITERATIONS)[1:]
        for chain in range(1, CHAINS + 1)
    ]
    alpha, beta = map(np.stack, zip(*chains, strict=True))
    return alpha, beta


def nuts(counts: np.ndarray) -> Callable[[], np.ndarray]:
    """NumPyro's NUTS with its defaults. A whole chain is one compiled loop, free of Python."""
    import jax
    import numpyro
    from jax.scipy.special import gammaln
    from numpyro import distributions

    numpyro.enable_x64()

    def model() -> None:
        alpha = numpyro.sample("alpha", distributions.Exponential(PRIOR.alpha_rate))
        flat = np.full(counts.shape[1], PRIOR.beta_concentration)
        a = alpha * numpyro.sample("beta", distributions.Dirichlet(flat))
        cells = (gammaln(a + counts) - gammaln(a)).sum()
        numpyro.factor("counts", cells - (gammaln(alpha + counts.sum(1)) - gammaln(alpha)).sum())

    kernel = numpyro.infer.NUTS(model)
    keys = jax.random.split(jax.random.key(1), CHAINS)
    starts = [kernel.init(key, WARMUP, None, (), {}) for key in keys]

    def step(state: tuple, _: None) -> tuple:
        state = kernel.sample(state, (), {})
        return state, state.z["alpha"]

    chain = jax.jit(lambda state: jax.lax.scan(step, state, length=WARMUP + ITERATIONS)[1])
    compiled = chain.lower(starts[0]).compile()
    return lambda: np.exp([np.asarray(compiled(state))[WARMUP:] for state in starts])


def against_nuts(case: str, counts: np.ndarray) -> Row:
    advance(start(counts, PRIOR, 1, 1), counts, PRIOR, 1)  # compiles
    sides = (lambda: ours(counts)[0], nuts(counts))
    seconds, draws = [np.inf, np.inf], [np.empty(0), np.empty(0)]
    for _ in range(TURNS):
        for side, sample in enumerate(sides):
            began = time.process_time()
            draws[side] = sample()
            seconds[side] = min(seconds[side], time.process_time() - began)
    if abs(draws[0].mean() - draws[1].mean()) > 4 * np.hypot(*map(array_stats.mcse, draws)):
        sys.exit(f"{case}: the two samplers disagree about alpha.")
    mine, theirs = (float(array_stats.ess(d)) / s for d, s in zip(draws, seconds, strict=True))
    return f"{case} against NUTS", mine, theirs, "effective draws of alpha a second", mine / theirs


def corpus() -> list[Row]:
    """Sample and gather a corpus-sized table. The baselines are the limits that it must meet."""
    from learnability.engine.files import Files
    from learnability.project.columns import read_result
    from learnability.verbs.gathering import write_gathered

    table = generate(1000, 10, 1_000_000)
    names = (
        [f"{letter}{i + 1}" for i in range(n)] for letter, n in zip("VS", table.shape, strict=True)
    )
    counts = Counts(*names, table.tolist(), np.zeros_like(table).tolist())
    with TemporaryDirectory() as folder:
        began = time.process_time()
        draws = ours(table)
        sampled = time.process_time()
        files = Files(Path(folder), [Path(folder, f"posterior.{kind}") for kind in ("nc", "csv")])
        write_gathered(files, counts, *draws, seed=1, attributes={"note": ""})
        size = Path(folder, "posterior.nc").stat().st_size / 1e6
        print(
            f"Corpus: sampling {sampled - began:.0f} s, "
            f"gathering {time.process_time() - sampled:.0f} s, posterior.nc {size:.0f} MB"
        )
        summary = read_result(Path(folder, "posterior.csv")).query("parameter != 'theta'")
    # Not getrusage, whose peak a child inherits from its parent.
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    memory = int(status["VmHWM"].split()[0]) * 1024 / 1e6
    r_hat, ess = summary["r_hat"].max(), summary["ess_bulk"].min()
    return [
        (
            "corpus: peak memory against its limit",
            memory,
            MEMORY_LIMIT,
            "MB",
            MEMORY_LIMIT / memory,
        ),
        ("corpus: highest R-hat against its limit", r_hat, MAX_R_HAT, "R-hat", MAX_R_HAT / r_hat),
        ("corpus: lowest ESS against its limit", ess, MIN_ESS, "effective draws", ess / MIN_ESS),
    ]


def measure() -> Iterator[tuple[Row, float]]:
    """Each row, with the ratio that it should reach."""
    yield against_nuts("Table 1", np.array(read_counts(TABLE_1).grammatical)), SPEED_TARGET
    yield against_nuts("75 verbs in 2 structures", generate(75, 2, 3000)), SPEED_TARGET
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # its memory holds no JAX
        yield from ((row, 1) for row in fresh.submit(corpus).result())


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # before JAX sizes its thread pool
    rows, missed = [("case", "ours", "baseline", "unit", "ratio")], []
    for (case, mine, baseline, unit, ratio), target in measure():
        figures = (f"{value:.{0 if value > 100 else 4}f}" for value in (mine, baseline))
        rows.append((case, *figures, unit, f"{ratio:.2f}"))
        print(*rows[-1], sep="\t", flush=True)
        if not ratio >= target:
            missed.append(case)
    RESULTS.parent.mkdir(exist_ok=True)
    with RESULTS.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    if missed:
        sys.exit(f"Missed the target: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
