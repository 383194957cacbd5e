"""What every rule runs. learnability/job.py does the work."""

import gc
import os
import signal
import sys
from types import FrameType


def stop(number: int, frame: FrameType | None) -> None:
    """End on Ctrl-C without a traceback. Networks and chains, once begun, save first instead."""
    signal.signal(number, signal.SIG_IGN)  # it comes from both the terminal and the driver
    while frame:
        # A library that is being imported may turn any exception into an error of its own.
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            os._exit(130)
        frame = frame.f_back
    sys.exit(130)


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


signal.signal(signal.SIGINT, stop)
if "LEARNABILITY_WARM" in os.environ:
    hand_over(os.environ["LEARNABILITY_WARM"])

import package  # noqa: E402

# One core a job. Libraries read these when they are imported.
for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
# Importing the libraries makes a great many objects and no garbage.
gc.set_threshold(200_000)
package.load()

from learnability.job import main  # noqa: E402

code = main()
gc.freeze()  # so that Python does not search them all once more as it exits
sys.exit(code)
