"""Finding out how a run's Slurm jobs have ended.

The Slurm plugin submits the jobs. Its own check on them (as of 2.8) waits for ever on a job that
was preempted, that sacct calls "CANCELLED by 0", that Slurm has forgotten, or that is in a hidden
partition or on another cluster. It also loses every job when its queries fail. No setting changes
that, so this watch takes its place.
"""

import logging
import math
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from learnability.engine.driver import slurm
from learnability.engine.storage.receipts import fault_note

ENDED = {
    *("BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED"),
    *("NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"),
}
LOST = "LOST"
"""Our word for a job that is not in the queue, and whose end is not on record."""
LOST_AFTER_SECONDS = 120  # the records may lag behind the queue
LONGEST_PAUSE_SECONDS = 60  # well within the five minutes for which Slurm usually remembers a job
REMINDER_SECONDS = 600

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class QueuedJob:
    """A job that has been submitted to Slurm."""

    cluster: str
    number: str
    logs: tuple[str, ...]


@dataclass(frozen=True)
class Ending:
    """How a Slurm job ended: well, or with what failure."""

    failure: str = ""
    """What went wrong. It is blank if the job succeeded."""
    is_final: bool = False
    """Whether another try would fail in the same way."""


class SlurmWatch:
    """Asks Slurm what has become of a run's jobs."""

    def __init__(self, name: str, shortest_pause: float, resubmit_faults: bool) -> None:
        """A run's jobs all have one `name`. `resubmit_faults` gives a failed learner more tries."""
        self.name, self.shortest_pause, self.resubmit_faults = name, shortest_pause, resubmit_faults
        self.pause = shortest_pause
        """The seconds until the next look. It grows while nothing ends."""
        self.missing_since: dict[tuple[str, str], float] = {}
        self.last_reminder = -math.inf

    def endings(self, jobs: list[QueuedJob]) -> dict[QueuedJob, Ending]:
        """How each of these jobs has ended, if it has."""
        found: dict[QueuedJob, Ending] = {}
        by_cluster = defaultdict(list)
        for job in jobs:
            by_cluster[job.cluster].append(job)
        for cluster, group in by_cluster.items():
            states = self._last_states(cluster, [job.number for job in group])
            found |= {j: self._ending(j, states[j.number]) for j in group if j.number in states}
        longer = min(self.pause + 10, LONGEST_PAUSE_SECONDS) if jobs and not found else 0
        self.pause = max(self.shortest_pause, longer)
        return found

    def _last_states(self, cluster: str, numbers: list[str]) -> dict[str, str]:
        """The queue has the first word, for the records can call a job running when it is not."""
        try:
            states, answered = slurm.queue_states(cluster, self.name), True
        except slurm.NoAnswer as reason:
            states, answered = {}, False
            self._remind(reason)
        for number in states:
            self.missing_since.pop((cluster, number), None)
        if missing := [number for number in numbers if number not in states]:
            with suppress(slurm.NoAnswer):
                states = slurm.recorded_states(cluster, self.name, missing) | states
        endings = {number: state for number, state in states.items() if state in ENDED}
        for number in missing:
            if answered and number not in endings and self._is_lost(cluster, number):
                endings[number] = LOST
        return endings

    def _is_lost(self, cluster: str, number: str) -> bool:
        if (cluster, number) not in self.missing_since:
            self.missing_since[cluster, number] = time.monotonic()
            log.warning(
                "Slurm no longer shows job %s, and does not say how it ended. If that is still so "
                "in %d seconds, the job counts as failed.",
                number,
                LOST_AFTER_SECONDS,
            )
        return time.monotonic() - self.missing_since[cluster, number] > LOST_AFTER_SECONDS

    def _remind(self, reason: slurm.NoAnswer) -> None:
        if time.monotonic() - self.last_reminder > REMINDER_SECONDS:
            self.last_reminder = time.monotonic()
            log.warning("squeue does not answer (%s). The run keeps asking.", reason)

    def _ending(self, job: QueuedJob, state: str) -> Ending:
        if state == "COMPLETED":
            return Ending()
        if state in (LOST, "NODE_FAIL", "PREEMPTED"):
            with suppress(slurm.NoAnswer):  # so that Slurm cannot restart it beside its successor
                slurm.cancel(job.cluster, [job.number])
        what = "is no longer known to Slurm" if state == LOST else f"ended as {state}"
        is_fault = state == "FAILED" and any(fault_note(log).exists() for log in job.logs)
        if is_fault and not self.resubmit_faults:
            outlook = "The fault is in a learner, so it is not submitted again."
            return Ending(f"Slurm job {job.number} {what}. {outlook} ", is_final=True)
        return Ending(
            f"Slurm job {job.number} {what}. It is submitted again if it has retries left; "
            "otherwise the same command carries on from what it saved. "
        )
