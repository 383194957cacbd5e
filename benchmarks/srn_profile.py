"""Where a sweep of the 6-30-6 network goes: `python benchmarks/srn_profile.py`.

A sweep is one block of machine code, so each part is measured by compiling a kernel without it.
"""

from functools import partial
from unittest.mock import patch

import numba
from srn import RULE, language, race

from learnability.learners.srn import kernel, programs, training
from learnability.learners.srn.layout import Shape
from learnability.learners.srn.network import initial_state

SWEEPS = 100_000
OMISSIONS = {
    "hidden weights": patch.object(kernel.BackwardPass, "hidden_rows", lambda *_: None),
    "logistic functions": patch.object(kernel, "logistic", lambda net: net.fma(0, 0.5)),
}


def main() -> None:
    codes, schedule = language(6)
    state = initial_state(6, 30, 6, True, 0.1, 1)
    whole = partial(training.train, state, codes, schedule, RULE, 0, SWEEPS)
    whole()
    source = programs.compiled(
        "squared", Shape(6, 30, 30, 6, False, programs.widest_lanes())
    ).py_func

    def run(program: object) -> None:
        with patch.object(training, "compiled", lambda *_: program):
            whole()

    for part, omission in OMISSIONS.items():
        without = partial(run, numba.njit(source))  # never cached, since it is wrong on purpose
        with omission:
            without()
        full, rest = race(whole, without, 1e9 / SWEEPS, turns=30)
        print(f"{part}: {full - rest:.0f} of {full:.0f} ns ({1 - rest / full:.0%})")


if __name__ == "__main__":
    main()
