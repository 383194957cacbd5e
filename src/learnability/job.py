"""The command line of every rule's job. It imports only what that job needs."""

import argparse
import logging
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from learnability.engine.driver import BRIEF
from learnability.engine.storage.files import write_whole
from learnability.engine.storage.receipts import fault_note
from learnability.errors import InputError, LearnerError

STARTED = time.time()


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("step", help="a step, learn, learn_batch, serve or write_crate")
    parser.add_argument(
        "subject", help="the study's folder, or the name of the simulation or batch"
    )
    parser.add_argument("--log", required=True)
    parser.add_argument("--recipe", type=Path)
    job = parser.parse_args(arguments)

    handlers: list[logging.Handler] = [
        logging.StreamHandler(),
        logging.FileHandler(job.log, encoding="utf-8"),
    ]
    if BRIEF in os.environ:  # the driver's progress bar has the last line
        handlers[0].setLevel(logging.WARNING)
        handlers[0].setFormatter(
            logging.Formatter("\r\x1b[K%(message)s" if sys.stderr.isatty() else None)
        )
    logging.basicConfig(format="%(message)s", handlers=handlers, force=True)
    logging.raiseExceptions = False  # a lost terminal or a full disk is reported otherwise
    log = logging.getLogger("learnability")
    log.setLevel(logging.INFO)
    try:
        if job.step in ("learn", "learn_batch"):
            return _learn(job)
        from learnability.project.jobs import run_step

        if job.step == "serve":
            from learnability.engine.warm import serve

            serve(int(job.subject), main)
        else:
            run_step(job.step, job.subject, STARTED)
            _warn_of_unwatched_files()
        return 0
    except InputError as error:
        if isinstance(error, LearnerError):
            with suppress(InputError):  # without the note, the job is only tried again
                write_whole(fault_note(job.log), "")
        log.error("Error: %s", error)
        return 2
    except OSError as error:
        log.error("Error: %s: %s.", error.filename or job.subject, error.strerror or error)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception:
        log.exception("%s failed.", job.step)
        return 1


def _learn(job: argparse.Namespace) -> int:
    from learnability.engine.learning.batches import Batch
    from learnability.engine.learning.job import is_done, learn
    from learnability.engine.learning.simulation import Recipe, Simulation

    if job.step == "learn":
        simulations = [Simulation(Recipe.read(job.recipe), job.subject)]
    else:  # a batch that is submitted again has already done some of its simulations
        simulations = [
            simulation
            for simulation in Batch.read(job.subject).simulations
            if not is_done(simulation)
        ]
    if all(simulation.recipe.kind in ("network", "chain") for simulation in simulations):
        # numba would spend a quarter of a second importing SciPy's BLAS, which these never call.
        sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]
    code = learn(simulations)
    _warn_of_unwatched_files()
    return code


def _warn_of_unwatched_files() -> None:
    if user_code := sys.modules.get("learnability.learners.user_code"):
        for path in user_code.unwatched():
            logging.getLogger("learnability").warning(
                "Warning: your code imported %s in a way that cannot be followed, so an edit to "
                "that file reruns nothing. Import it at the top of your module.",
                path,
            )
