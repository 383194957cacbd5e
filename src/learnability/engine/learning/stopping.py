"""Stopping a job, whatever processes and threads its learner has started."""

import os
import resource
import signal
import sys
import threading
from typing import Any, NoReturn, Self

PATIENCE_SECONDS = 60
"""How long a signal waits for a piece to end. A learner that never returns can thus be stopped."""

_usual_handlers: dict[int, Any] = {}
"""For each signal that is now being held, the handler that it had before."""


class HeldSignals:
    """Within this block, a signal to stop is only noted, so that the work can be saved first.

    That does not hold while the work uses other processes. The signal reaches those too, and a
    learner would then wait for them for ever, or carry on without their answers.
    """

    def __init__(self, can_save: bool) -> None:
        self.can_save, self.received = can_save, 0
        self.children_before = resource.getrusage(resource.RUSAGE_CHILDREN)

    def __enter__(self) -> Self:
        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
            numbers.append(signal.SIGHUP)
        if self.can_save:
            _usual_handlers.update({each: signal.signal(each, self._note) for each in numbers})
        return self

    def __exit__(self, *_: object) -> None:
        signal.alarm(0)
        _put_back_handlers()

    def piece_ended(self) -> None:
        signal.alarm(0)
        self.children_before = resource.getrusage(resource.RUSAGE_CHILDREN)

    def _note(self, number: int, _: object) -> None:
        child_ended = resource.getrusage(resource.RUSAGE_CHILDREN) != self.children_before
        if child_ended or _has_children():
            os._exit(128 + number)
        self.received = self.received or number
        signal.alarm(PATIENCE_SECONDS)


def leave(code: int) -> NoReturn:
    """End the job. Python would wait for any thread or process that a learner has left running."""
    if threading.active_count() > 1 or _has_children():
        sys.stdout.flush()
        os._exit(code)
    sys.exit(code)


def _has_children() -> bool:
    """Ask only if the job will then end: it takes the exit code of a child that has finished."""
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def _put_back_handlers() -> None:
    for number, handler in _usual_handlers.items():
        signal.signal(number, handler)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _usual_handlers)
    _usual_handlers.clear()


# A pool ends its workers with SIGTERM, so they need the usual handlers. Until a new process has
# them, signals wait.
os.register_at_fork(
    before=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, _usual_handlers),
    after_in_parent=lambda: signal.pthread_sigmask(signal.SIG_UNBLOCK, _usual_handlers),
    after_in_child=_put_back_handlers,
)
