"""People with known answers and delays take each task in each browser, through reloads."""

import json

import pytest
from firefox import firefox
from participants import Script, build, listen
from projects import require
from runs import wait_for
from sequence_studies import WORDS, analysed, built, own_stimuli, stream_of, study_of

from learnability.experiment import verb_site
from learnability.experiment.materials import ExperimentSettings, read_materials
from learnability.people.reading.judgments import read_judgments
from learnability.people.settings import JudgmentSettings
from learnability.verbs.counts import Counts

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("tasks")]
KEYS = "qwertyuiopas"
SHORT = {"training": {"strings_per_epoch": 8}}
FEW = {"trials": 4, "attention_checks": 1}
WALK = [["A", "x", "B", 0.8], ["A", "z", "A", 0.2], ["B", "y", "A", 0.9], ["B", "z", "B", 0.1]]
NO_TESTS = {"tests": None, "power": None}
KEYED = {"trials": None, "practice": 1, "block_trials": 18, "feedback_ms": 100}


def tasks(folder):
    """Between them, they have each way of presenting a word."""
    sounds, pictures = (own_stimuli(folder / end[1:], end, KEYS) for end in (".flac", ".png"))
    walk = {"patterns": None, "training": None, "process": {"transitions": WALK, "words": 36}}
    longer = {"training": {"strings_per_epoch": 12}}
    return {
        "choice": SHORT | {"experiment": FEW},
        "yes_no": SHORT
        | {"pause": "#", "experiment": FEW | {"question": "yes_no", "stimuli": sounds}},
        "rating": SHORT
        | {"pause": "#", "experiment": FEW | {"question": "rating", "stimuli": pictures}},
        "reaction_time": NO_TESTS
        | walk
        | {"experiment": KEYED | {"question": "reaction_time", "exposure": "written"}},
        "reaction_time to sounds": longer
        | NO_TESTS
        | {"experiment": KEYED | {"question": "reaction_time", "stimuli": sounds, "practice": 0}},
        "guess": longer
        | NO_TESTS
        | {"pause": "#", "experiment": KEYED | {"question": "guess", "stimuli": pictures}},
    }


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """Each task's site and settings. It is built when it is first asked for."""
    folder, made = tmp_path_factory.mktemp("tasks"), {}
    changes = tasks(folder)

    def site(task):
        if task not in made:
            made[task] = built(folder / task, **changes[task])
        return made[task], changes[task]

    return site


@pytest.fixture(scope="module")
def firefox_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    with firefox(folder / "profile", folder / "downloads") as page:
        yield page, folder / "downloads"


class Seat:
    """A page in either browser, and the folder to which it downloads."""

    def __init__(self, page, downloads, name):
        self.page, self.downloads, self.name = page, downloads, name

    def start(self, site, slot):
        self.page.goto(f"{(site / 'index.html').as_uri()}?speed=1000")
        self.page.evaluate(
            """async ([number, name]) => {
              while (document.getElementById("start").hidden) await Screens.wait(10);
              [slot.value, participant.value] = [number, name];
              begin.click();
            }""",
            [slot, self.name],
        )

    def reload(self):
        self.page.evaluate("() => Records.all().then(() => null)")  # which waits for any write
        self.page.reload()

    def saved(self):
        def whole():
            self.page.evaluate("() => null")
            files = self.downloads.glob(f"*-{self.name}-scripted.json")
            return next((file for file in files if file.read_text().endswith("]\n")), None)

        return wait_for(whole, 60)


@pytest.fixture(params=["chromium", "firefox"])
def seat(request, tmp_path):
    name = tmp_path.name.replace("_", "")
    if request.param == "firefox":
        page, downloads = request.getfixturevalue("firefox_page")
        yield Seat(page, downloads, name)
        page.evaluate("() => sessionStorage.clear()")
    else:
        page = request.getfixturevalue("context").new_page()
        page.on("download", lambda file: file.save_as(tmp_path / file.suggested_filename))
        yield Seat(page, tmp_path, name)


@pytest.mark.parametrize(
    ("task", "correct"), [("choice", 100), ("yes_no", 100), ("rating", 275 / 3)]
)
def test_tests_give_back_what_was_known(seat, sites, task, correct):
    site, changes = sites(task)
    seat.start(site, 2)
    presented = listen(seat.page, WORDS, screens=7)
    seat.reload()
    listen(seat.page, WORDS)
    assert presented[0].removesuffix(" #").split(" # ") == stream_of(2, **changes)
    results = analysed(seat.saved(), **changes)
    assert results.people_accuracy["mean"].tolist() == pytest.approx([correct])
    assert results.people_trials["seed"].tolist() == [2] * 4
    assert results.people_participants["note"].tolist() == [""]


@pytest.mark.parametrize("task", ["reaction_time", "reaction_time to sounds", "guess"])
def test_key_presses_come_back_trial_by_trial(seat, sites, tmp_path, task):
    site, changes = sites(task)
    study, words = study_of(site), " ".join(stream_of(3, **changes | {"trace": True})).split()
    keys, practice = dict(study["keys"]), study["slots"]["3"]["practice"]
    answers = [words[0], min(keys.keys() - {words[1]}), *words[2:]]
    if task == "guess":
        answers[10:] = words[9:-1]
    delays = [200 if n % 3 == 0 else 80 for n in range(36)]
    presses = [(keys[study["words"][word]], 0) for word in practice]
    presses += [(keys[word], delay) for word, delay in zip(answers, delays, strict=True)]
    before = 1 + 2 * (study["exposure"] == "spoken") + bool(practice) + 1
    seat.start(site, 3)
    listen(seat.page, screens=before + len(practice) + 5, presses=presses)
    seat.reload()
    listen(seat.page, presses=presses[len(practice) + 5 :])

    rows = json.loads(seat.saved().read_text())
    assert [row["trial"] for row in rows if row["resumed"]] == [6]
    assert [row["task"] for row in rows].count("break") == 1
    assert sum(row.get("after_pause", False) for row in rows) == (11 if "pause" in changes else 0)
    limits = {} if task == "guess" else {"rt_limits": [1, 60_000]}
    (export := tmp_path / "export.txt").write_text(2 * f"{json.dumps(rows)}\n")  # as after a reload
    results = analysed(export, limits, **changes)
    assert results.trace.query("learner == 'bigram' and seed == 1")["word"].tolist() == words
    left_out = () if task == "guess" else (1, 2, 6, 7, 19, 20)  # the start, the reload, the break
    trials, kept = results.people_trials, [n for n in range(36) if n + 1 not in left_out]
    assert (trials["trial"] - 1).tolist() == kept
    assert trials["response"].tolist() == [answers[n] for n in kept]
    if task != "guess":  # a busy machine can only add to a delay
        assert -3 <= min(trials["rt"] - [delays[n] for n in kept]) < 40


def test_the_verb_experiment_gives_back_what_was_accepted(seat, tmp_path):
    require("npm", "espeak-ng")
    settings, counts = (
        ExperimentSettings(slots=2, gap_ms=0),
        Counts(["V1"], ["S1", "S2"], [[1, 0]], [[0, 1]]),
    )
    site = build(
        verb_site.fill_site, "v", counts, settings, read_materials(settings), folder=tmp_path
    )
    header, row = (line.split(",") for line in (site / "assignment.csv").read_text().split()[:2])
    script = Script(dict(zip(header, row, strict=True)), [("V1", "S2")], {"V1": "S1"})
    seat.start(site, 1)
    script.answer(seat.page, screens=8)
    seat.reload()
    script.answer(seat.page)
    cells = {("V1", "S1"), ("V1", "S2")}
    read = read_judgments(JudgmentSettings(path=str(seat.saved())), cells=cells, counts=counts)
    assert {each.structure: each.yes / each.trials for each in read.answers} == {"S1": 0, "S2": 1}


def test_firefox_loses_nothing_when_it_is_killed(sites, tmp_path):
    (site, changes), data = sites("choice"), tmp_path / "data"
    with firefox(tmp_path / "profile", data) as page:
        Seat(page, data, "P1").start(site, 1)
        listen(page, WORDS, screens=7)
    with firefox(tmp_path / "profile", data) as page:
        page.goto(f"{(site / 'index.html').as_uri()}?speed=1000")
        page.press("Resume")
        listen(page, WORDS)
        saved = Seat(page, data, "P1").saved()
    assert [row["trial_index"] for row in json.loads(saved.read_text()) if row["repeats"]] == [7]
    assert analysed(saved, **changes).people_trials["correct"].tolist() == [1] * 4
