"""The steps that simulate an experiment, to plan how many people it needs."""

from typing import Any

from learnability.engine.files import Files
from learnability.engine.steps import step
from learnability.errors import InputError
from learnability.people.planning.power_settings import PowerSettings
from learnability.people.steps import people_figures
from learnability.sequences.language.conditions import Condition
from learnability.sequences.steps import with_design
from learnability.verbs.counts import Counts
from learnability.verbs.steps import of_verbs


@step(outputs=["power.csv"], when=of_verbs, target="power")
def simulate_experiments(files: Files, counts: Counts, power: PowerSettings) -> None:
    """Simulate the experiment at each group size and effect, and test each one."""
    from learnability.people.planning.power import simulate_power
    from learnability.people.verbs.tables import unseen_cells

    cells, table = unseen_cells(counts), simulate_power(power)
    verb, structure = cells[0] if len(cells) == 1 else ("", "")
    table.insert(0, "verb", verb)
    table.insert(1, "structure", structure)
    note = f"For any one sentence chosen in advance; {len(cells):,} are never shown in training."
    files.write_table("power.csv", table.assign(note="" if verb else note))


def _has_test_trials(study: Any) -> None:
    if study.design.settings.is_during_exposure:
        raise InputError(
            f"{study.name}: the target 'power' is for accuracy in tests, and people take none when "
            "experiment.question is 'reaction_time' or 'guess'."
        )


@step(outputs=["power.csv"], when=with_design, target="power", check=_has_test_trials)
def simulate_sequence_experiments(
    files: Files, power: PowerSettings, design: Any, conditions: list[Condition]
) -> None:
    """Simulate people's accuracy at each group size and effect, and test each experiment."""
    from functools import partial

    from learnability.people.planning.power import by_t_tests, simulate_power

    settings = power.model_copy(update={"trials": power.trials or design.trials})
    table = simulate_power(settings, partial(by_t_tests, between=len(conditions) > 1))
    note = "For t tests on each person's accuracy in one test set, with all items equally hard."
    if design.settings.question == "rating":
        note += " Each rating is taken to say as much as one yes or no."
    files.write_table("power.csv", table.assign(note=note))


def _has_power(study: Any) -> bool:
    return bool(of_verbs(study) or with_design(study))


@step(inputs=["power.csv"], outputs=["power.txt"], when=_has_power, target="power")
def count_people(files: Files) -> None:
    """Say how many people each effect needs."""
    from learnability.people.planning.sentences import of_power

    lines = [*of_power(files.table("power.csv")), "Simulated participants, not people.", ""]
    with files.create("power.txt") as file:
        file.write("\n".join(lines).encode())


@step(
    inputs=["power.csv"],
    outputs=people_figures("power"),
    when=_has_power,
    target="power",
)
def draw_power(files: Files) -> None:
    """Draw the chance of detecting the difference against group size."""
    from learnability.people import figures
    from learnability.report.style import save

    table = files.table("power.csv")
    row = table.iloc[0]
    save(
        files,
        "power",
        figures.power(table),
        f"Simulated participants, not people: {row['simulations']:,} experiments a point, with 95% "
        f"intervals. Baseline {row['baseline']:g}, {row['trials']} trials a person, consistency "
        f"{row['consistency']:g}. Dotted lines: the level {row['level']:g}, and 80% power.",
        row["note"],
    )
