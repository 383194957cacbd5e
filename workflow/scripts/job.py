"""What every rule runs. learnability/job.py does the work."""

import gc
import os
import signal
import sys


def stop(*_: object) -> None:
    """End on Ctrl-C. Simulations that can save do that first, under a handler of their own.

    An exception would not do, since a learner, or a library that is being imported, may catch it.
    """
    os._exit(130)


def hand_over(address: str) -> None:
    """Have a fork of the warm process do the job, if there is one. See engine/warm.py."""
    import json
    import socket
    from contextlib import suppress

    received = []

    def pass_on(number: int, _: object) -> None:
        received.append(number)
        with suppress(ProcessLookupError):
            os.kill(fork, number)

    with socket.socket(socket.AF_UNIX) as warm, suppress(ConnectionError):
        if warm.connect_ex(address) != 0:
            return
        warm.sendall(json.dumps(sys.argv[1:]).encode() + b"\n")
        answers = warm.makefile("rb")
        if not (fork := int(answers.readline() or 0)):
            return
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, pass_on)
        if code := answers.readline():
            sys.exit(int(code))
        if received:
            sys.exit(128 + received[-1])
        job = " ".join(sys.argv[1:3])
        sys.exit(f"Error: the job '{job}' crashed or was killed. It may have run out of memory.")


def load_package() -> None:
    """By path, so that no name of ours can clash with a module of the user's."""
    import runpy
    from pathlib import Path

    # Importing the libraries makes a great many objects and no garbage.
    gc.set_threshold(200_000)
    runpy.run_path(str(Path(__file__).with_name("package.py")))["load"]()


def run() -> None:
    signal.signal(signal.SIGINT, stop)
    if address := os.environ.pop("LEARNABILITY_WARM", ""):
        hand_over(address)
    if os.environ.get("PYTHONSAFEPATH") == "learnability":  # set for Snakemake, not for learners
        del os.environ["PYTHONSAFEPATH"]
    load_package()

    from learnability.engine.learning.stopping import leave
    from learnability.job import main

    code = main()
    gc.freeze()  # so that Python does not search all objects once more as it exits
    leave(code)


if __name__ == "__main__":
    run()
else:  # a worker that a learner has spawned, which reads the main script again
    load_package()
