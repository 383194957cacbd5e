"""What `learnability run` shows in place of Snakemake's job blocks. Its log file keeps those."""

import os
import re
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from learnability.engine.driver import BRIEF
from learnability.engine.driver.flow import Flow
from learnability.engine.driver.internals import Message, Snakemake, filter_terminal, log_files
from learnability.engine.driver.reasons import explain
from learnability.engine.driver.resources import expected_seconds
from learnability.engine.learning.progress import duration, read_heartbeat
from learnability.engine.learning.simulation import RESULTS, Simulation
from learnability.engine.steps import PROJECT

FILE_SECONDS = 0.005
"""What it costs any step to take in one more file, on a slow node."""
_SHOWN = (
    *("report.html", "experiment/index.html", "experiment.jzip", "power.*", "leaderboard.csv"),
    *("recovery.csv", "best_pairs.csv"),
)
_ERROR_IN_LOG = re.compile(r"^(Error: |\w+ failed\.$).*", re.MULTILINE | re.DOTALL)


@dataclass
class _Job:
    """A job of this run. `seconds` is its share of the time that the run is expected to take."""

    seconds: float
    simulations: list[Simulation]
    started: float = 0


class Terminal:
    """Shows a run's reasons, progress and results, if `learnability run` has asked for that."""

    def __init__(self, flow: Flow, snakemake: Snakemake) -> None:
        self.flow, self.snakemake = flow, snakemake
        self.is_on = flow.driver and BRIEF in os.environ
        self.jobs: dict[int, _Job] = {}
        self.total = self.finished = 0.0
        self.interrupted = False
        self.failures: set[str] = set()
        self.ended, self.drawing = (
            threading.Event(),
            threading.Thread(target=self._draw, daemon=True),
        )
        if self.is_on:
            filter_terminal(self._is_shown)

    def start(self) -> None:
        """Say what will run and why, and start the bar."""
        if not self.is_on:
            return
        flow, steps = self.flow, []
        learning: dict[int, tuple[str, float]] = {}
        later: dict[int, tuple[str, float]] = {}
        for job in self.snakemake.planned_jobs():
            wildcards, simulations, seconds = job.wildcards, [], 0.0
            if wildcards.get("batch"):
                batch = flow.dispatch.batches[wildcards.batch]
                simulations, seconds = batch.simulations, batch.cost.seconds
            elif wildcards.get("stem"):
                simulations = [flow.simulation(wildcards)]
                seconds = flow.simulation_cost(wildcards).seconds
            elif job.rule in flow.graph.steps:
                steps.append(flow.graph.jobs[job.rule, wildcards.get("study", PROJECT)])
                seconds = steps[-1].cost.seconds + FILE_SECONDS * len(steps[-1].inputs)
            (learning if simulations else later)[job.number] = job.rule, seconds
            self.jobs[job.number] = _Job(0, simulations)
        cores = flow.request().cores
        for number, seconds in expected_seconds(learning, later, cores).items():
            self.jobs[number].seconds = seconds
        self.total = sum(job.seconds for job in self.jobs.values())
        simulations = [simulation for job in self.jobs.values() for simulation in job.simulations]
        for line in explain(flow.graph, simulations, steps):
            print(line, file=sys.stderr)
        self.drawing.start()

    def end(self, succeeded: bool) -> None:
        if not self.is_on:
            return
        self.finished = self.total if succeeded else self.finished
        self.ended.set()
        if self.drawing.is_alive():
            self.drawing.join()
        if succeeded:
            self._show_results()
        elif self.interrupted:
            _say("Stopped. The same command carries on from the results and checkpoints.")
        else:
            log = " and ".join(log_files()) or "off"
            _say(f"The run failed. Finished work is kept. The full log is {log}.")

    def _show_results(self) -> None:
        made = self.snakemake.outputs()
        if (summary := RESULTS / "summary.txt") in made:
            print(f"\n{summary.read_text('utf-8')}")
        for path in sorted(path for path in made if path.name == "power.txt"):
            print(f"\n{path.parent.relative_to(RESULTS)}\n{path.read_text('utf-8')}")
        shown = sorted(made & self.snakemake.target_files())
        for name in reversed(_SHOWN):
            shown += sorted(path for path in made if path.match(name))
        for path in dict.fromkeys(shown):
            label = "The report" if path.name == "report.html" else "Made"
            print(f"{label}: {path.resolve()}", flush=True)

    def _is_shown(self, message: Message) -> bool:
        """Act on a message. One that we do not recognise is shown in Snakemake's own words."""
        if message.kind == "started":
            for number in self.jobs.keys() & message.jobs:
                self.jobs[number].started = time.time()
        elif message.kind == "finished":
            for number in self.jobs.keys() & message.jobs:
                self.finished += self.jobs.pop(number).seconds
        elif message.kind == "nothing to do":
            _say("Nothing to be done: all is up to date.")
            self.end(succeeded=True)
        elif message.kind == "stopping":
            self.interrupted = True
            _say("Stopping. Jobs that have checkpoints save one first.")
        elif self.interrupted:  # Snakemake counts each job that stops as a failure
            return False
        elif message.kind == "killed":
            _say("Error: a job crashed or was killed. It may have run out of memory.")
        elif message.kind == "failed":
            if (failure := _failure(message)) not in self.failures:  # it is told twice
                self.failures.add(failure)
                _say(failure)
        elif message.kind == "unknown":
            _say("", end="")
            return True
        return False

    def _draw(self) -> None:
        """Keep the bar up to date until the run ends. A log file gets a line for each tenth."""
        began, tenths, is_live = time.monotonic(), 0, sys.stderr.isatty()
        with tqdm(
            total=1000, bar_format="{percentage:3.0f}%|{bar}| {desc}", disable=not is_live
        ) as bar:
            while True:
                is_last = self.ended.wait(1)
                running = [job for job in list(self.jobs.values()) if job.started]
                done = self.finished + sum(job.seconds * _share(job) for job in running)
                bar.n = max(bar.n, min(1000, int(1000 * done / self.total)))
                spent = time.monotonic() - began
                text = f"{duration(spent)} so far"
                if 20 <= bar.n < 1000:
                    text += f", about {duration(spent * (1000 - bar.n) / bar.n)} left"
                if is_live:
                    bar.set_description_str(text)
                elif bar.n // 100 > tenths:
                    tenths = bar.n // 100
                    print(f"{bar.n // 10}% done: {text}.", file=sys.stderr, flush=True)
                if is_last:
                    return


def _say(text: str, end: str = "\n") -> None:
    """Print over the bar, which is then drawn again below."""
    print(("\r\x1b[K" if sys.stderr.isatty() else "") + text, end=end, file=sys.stderr, flush=True)


def _failure(job: Message) -> str:
    """Only a job on a cluster comes with a cause. Its own error has not reached this terminal."""
    lines = []
    if job.cause:
        with suppress(OSError, IndexError):
            if error := _ERROR_IN_LOG.search(Path(job.logs[0]).read_text("utf-8")):
                lines.append(error[0].rstrip())
        lines.append(job.cause.strip())
    lines.append(f"A job of {job.rule} did not finish. See {' and '.join(job.logs)}.")
    return "\n".join(lines)


def _share(job: _Job) -> float:
    """The share of a running job that is done. A batch goes by how many results it has written."""
    if len(job.simulations) == 1:
        beat = read_heartbeat(job.simulations[0])
        return beat.share if beat else 0
    sample, written = job.simulations[:: 1 + len(job.simulations) // 20], 0
    for simulation in sample:
        try:
            written += simulation.result.stat().st_mtime >= job.started
        except OSError:
            break
    return written / max(1, len(sample))
