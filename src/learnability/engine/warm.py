"""A process that has imported what every job needs, and forks for each job on the driver's machine.

Many jobs spend longer on importing than on their work. A rule still runs scripts/job.py, which
hands over its arguments, passes on signals, and waits. Without this process, it does the work.
"""

import atexit
import gc
import importlib
import json
import os
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from learnability.engine.driver import JOB_ENVIRONMENT

ADDRESS = "LEARNABILITY_WARM"
"""The variable that tells scripts/job.py where to connect."""
_LIBRARIES = (
    *("pandas", "scipy.stats", "jinja2", "matplotlib.figure"),
    *(f"matplotlib.backends.backend_{kind}" for kind in ("agg", "pdf", "svg")),
)


def start(script: str) -> None:
    """In the driver. The socket exists at once, so a job can wait there while the imports run."""
    if sys.platform != "linux":  # macOS's libraries are not safe after a fork
        return
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        folder = tempfile.TemporaryDirectory(prefix="learnability-")  # only its owner can open it
        listener.bind(address := f"{folder.name}/socket")
        listener.listen()
        command = [
            sys.executable,
            "-P",
            script,
            "serve",
            str(listener.fileno()),
            "--log",
            os.devnull,
        ]
        process = subprocess.Popen(
            command, pass_fds=[listener.fileno()], env=os.environ | JOB_ENVIRONMENT
        )
        os.environ[ADDRESS] = address
        for ending in (folder.cleanup, process.wait, process.terminate):  # the last runs first
            atexit.register(ending)


def serve(listener: int, run: Callable[[list[str]], int]) -> None:
    """Until the driver ends. `run` takes a job's arguments, and gives its exit code."""
    driver = os.getppid()
    _load_libraries()

    class Job(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            os.close(listener)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            with suppress(ConnectionError):  # the script was stopped
                if arguments := self.rfile.readline():
                    _end_with(self.connection)
                    self.wfile.write(b"%d\n" % os.getpid())
                    code = run(json.loads(arguments))
                    sys.stdout.flush()
                    self.wfile.write(b"%d\n" % code)

    class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
        max_children = 1000

    with Server("", Job, bind_and_activate=False) as server:
        server.socket, server.timeout = socket.socket(fileno=listener), 0.2
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # closing waits for the children
        while os.getppid() == driver:
            server.handle_request()
            server.collect_children()


def _load_libraries() -> None:
    import numba
    import numpy as np

    for library in _LIBRARIES:
        importlib.import_module(library)
    numba.njit(lambda: 0)()  # most of numba is loaded only by the first call
    os.register_at_fork(after_in_child=np.random.seed)  # as in a new process
    gc.freeze()


def _end_with(script: socket.socket) -> None:
    """Have the fork and its script each learn of the other's death, by the socket's closing.

    When the script is killed, Linux sends SIGIO, which ends the fork. For the other way round, no
    worker that a learner forks may keep the socket open.
    """
    import fcntl

    fcntl.fcntl(script, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(script, fcntl.F_SETFL, os.O_ASYNC)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.register_at_fork(after_in_child=partial(os.dup2, nothing, script.fileno()))
