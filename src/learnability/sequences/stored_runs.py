"""A finished run of a learner, as its file holds it, and its answers at each epoch."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

from learnability.engine.files import Files
from learnability.engine.storage.hdf5 import Arrays
from learnability.errors import InputError, LearnerError
from learnability.learners import catalogue
from learnability.learners.arrays import group
from learnability.learners.contract import Learner, Network
from learnability.sequences.answers import Answers
from learnability.sequences.cohorts import LearnerCohort, learner_inputs, with_participants
from learnability.sequences.kept_answers import kept_after, kept_answers, kept_chunks
from learnability.sequences.language.conditions import Condition
from learnability.sequences.participants import by_participant
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.testing import Chunks, Tester, strongest_chunks
from learnability.sequences.training import create, restore, warn_no_curve


class StoredRun:
    """A learner with a state is made again and tested now. Any other was tested as it ran."""

    def __init__(
        self,
        cohort: LearnerCohort,
        stimuli: Stimuli,
        seed: int,
        arrays: Arrays,
        participant: str = "",
    ) -> None:
        self.cohort, self.stimuli, self.seed, self.arrays = cohort, stimuli, seed, arrays
        self.participant = participant
        """Whose input it heard, in a study with `heard`."""
        self.keeps_answers = bool(participant) or "exam" in cohort.recipe.inputs

    @property
    def name(self) -> str:
        """For a message."""
        name = self.cohort.simulation(self.seed).name
        return f"{name}, participant {self.participant}" if self.participant else name

    @cached_property
    def learner(self) -> Learner:
        """As it was at the end of training."""
        return self._restored(self.arrays)

    def chunks(self) -> Chunks:
        if self.keeps_answers:
            return kept_chunks(self.arrays)
        return strongest_chunks(self.learner, self.cohort.model)

    def answers(self, curves: bool = False) -> Iterator[tuple[str, int, Answers]]:
        """Each test set's name, an epoch, and the answers then.

        The epoch is the end of the phase that the test set follows. With `curves`, the snapshots
        up to there come first.
        """
        for phase, of_phase in self.stimuli.by_phase.items():
            end = self.cohort.epochs_until(phase)
            by_epoch = self._answerers(phase, end, curves)
            for test in of_phase.tests:
                for epoch, answer in by_epoch.items():
                    try:
                        found = answer(test)
                    except LearnerError as error:
                        if epoch == end:
                            raise
                        warn_no_curve(self.cohort.model, str(error))
                    else:
                        yield test, epoch, found

    def _answerers(self, phase: int, end: int, curves: bool) -> dict[int, Callable[[str], Answers]]:
        """For each epoch, a function from a test set's name to the answers then."""
        kept = group(self.arrays, "curve") if curves else {}
        epochs = sorted({int(name.partition("/")[0]) for name in kept})
        snapshots = {epoch: group(kept, str(epoch)) for epoch in epochs if epoch < end}
        if self.keeps_answers:
            read = partial(kept_answers, scale=catalogue.load(self.cohort.model).scale)
            return {
                epoch: partial(read, arrays, self.stimuli)
                for epoch, arrays in (snapshots | {end: self.arrays}).items()
            }
        last = self._restored(kept_after(self.arrays, phase)) if phase else self.learner
        learners = {epoch: self._restored(arrays) for epoch, arrays in snapshots.items()}
        if curves and isinstance(last, Network):  # it keeps its own snapshots
            learners = {epoch: each for epoch, each in last.snapshots().items() if epoch < end}
        return {
            epoch: partial(
                Tester(learner, self.cohort.model, self.stimuli.by_phase[phase], self.seed).answers,
                detail="words" if epoch == end else "scores",
            )
            for epoch, learner in (learners | {end: last}).items()
        }

    def _restored(self, arrays: Arrays) -> Learner:
        learner = untrained(self.cohort, self.stimuli, self.seed)
        restore(learner, self.cohort.model, arrays)
        return learner


def stored_runs(
    files: Files, cohorts: list[LearnerCohort], conditions: list[Condition]
) -> Iterator[StoredRun]:
    """Each seed's run of each cohort or, with `heard`, its run for each participant."""
    for cohort, stimuli in with_participants(cohorts, conditions):
        for simulation in cohort.simulations:
            arrays = files.result(simulation)
            kept = {"": arrays} if "" in stimuli else by_participant(arrays)
            for participant, own in stimuli.items():
                yield StoredRun(cohort, own, simulation.number, kept[participant], participant)


def untrained(cohort: LearnerCohort, stimuli: Stimuli, seed: int) -> Learner:
    """One of a cohort's learners, before it has heard anything."""
    if catalogue.version(cohort.model) != cohort.recipe.version:
        raise InputError(
            f"the learner {cohort.model} was edited after this run began. "
            "Run the same command again."
        )
    inputs, lexicon = cohort.recipe.inputs, stimuli.lexicon
    if "participants" in inputs:
        inputs = learner_inputs(catalogue.load(cohort.model), stimuli)
    if issubclass(catalogue.load(cohort.model), Network):
        # Its weights hold nothing of the coded words that it never heard, so it can take them now.
        inputs = {"words": lexicon.words, "codes": lexicon.codes, "pause": stimuli.pause}
    given = {name: inputs[name] for name in ("codes", "pause") if name in inputs}
    return create(cohort.model, inputs["words"], seed, cohort.options | given)
