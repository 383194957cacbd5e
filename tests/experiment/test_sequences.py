"""A study of sequences, from consent to the ranking of learners: in a lab, and online."""

import base64
import json
import shutil
import zipfile
from collections import Counter
from contextlib import chdir

import numpy as np
import pytest
from firefox import firefox
from jatos_stand_in import serving
from participants import LISTEN, browser, listen, open_site, plan_cohorts, saving
from playwright.sync_api import expect
from projects import require, run_here, snakemake, write_project
from runs import wait_for
from scipy import stats
from scipy.io import wavfile

from learnability import InputError, Learner, run_study
from learnability.experiment import sequence_trials, syllables
from learnability.experiment.recordings import find_word_recordings
from learnability.inputs.config import merged
from learnability.project.columns import read_result
from learnability.project.plan import make_plan

pytestmark = pytest.mark.xdist_group("sequence site")
WORDS = ["tu pi ro", "go la bu", "bi da ku", "pa do ti"]
STUDY = {
    "kind": "sequences",
    "seeds": 4,
    "patterns": WORDS,
    "training": {"epochs": 1, "strings_per_epoch": 40, "order": "no_repeats"},
    "learners": {"bigram": {"model": "ngram"}, "unigram": {"model": "ngram", "order": 1}},
    "controls": False,
    "tests": {"words": {"foils": "shifted"}},
    "experiment": {"epochs": 1, "trials": 8, "gap_ms": 0},
    "power": {"simulations": 4000, "group_sizes": [12], "effects": [0.1], "consistency": 0},
}
SITE = "results/s/experiment"


def planned(folder, **changes):
    with chdir(write_project(folder, {"s": merged(STUDY, changes)})):
        return make_plan().studies["s"]


def built(folder, **changes):
    require("chromium", "npm", "espeak-ng")
    with chdir(write_project(folder, {"s": merged(STUDY, changes)})):
        run_here("experiment")
    return folder / SITE


def analysed(path, **changes):
    return run_study(progress=False, **merged(STUDY, changes), judgments={"path": path})


def stream_of(seed, **changes):
    heard = {}

    class Spy(Learner):
        def __init__(self, vocabulary, seed):
            self.heard = heard[seed] = []

        def learn(self, words):
            self.heard.append(" ".join(words))

        def familiarity(self, words):
            return 0

    run_study(progress=False, **merged(STUDY, changes) | {"learners": {"spy": {"model": Spy}}})
    return heard[seed]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Built by Snakemake, while the folder for participants' files is still empty."""
    require("chromium", "npm", "espeak-ng")
    folder = write_project(
        tmp_path_factory.mktemp("sequences"), {"s": STUDY | {"judgments": {"path": "data"}}}
    )
    (folder / "data").mkdir()
    snakemake(folder, "experiment", "power")
    return folder


@pytest.mark.slow
def test_from_consent_to_the_ranking_in_a_lab(project, tmp_path):
    folder = shutil.copytree(project, tmp_path / "project")
    with browser(tmp_path / "profile") as context:
        for slot in (1, 2, 3, 4):
            page = open_site(context, folder / SITE)
            plan_cohorts(page, slot, f"P{slot}")
            with saving(page, folder / "data") as rows:
                played = listen(page, WORDS, attends=slot != 4)
            assert played[:1] == stream_of(slot)
            assert all(
                row["speech_played"] for row in rows if row["task"] in ("exposure", "choice")
            )
    snakemake(folder)
    left_out = read_result(folder / "results/s/people_participants.csv")["left_out"]
    assert left_out.tolist() == ["", "", "", "failed 2 of 2 attention checks"]
    trials = read_result(folder / "results/s/people_trials.csv")
    assert (len(trials), trials["correct"].min(), set(trials["source"])) == (24, 1, {"scripted"})
    assert trials["seed"].tolist() == trials["participant"].str[1:].astype(int).tolist()
    errors = read_result(folder / "results/s/people_ranking.csv").groupby("learner")["score"].min()
    assert errors["bigram"] < 1 < 49 < errors["unigram"]
    assert "3 participants (scripted data)" in (folder / "results/report.html").read_text()
    with pytest.raises(InputError, match="heard another input"):
        analysed(folder / "data", training={"order": "shuffled"})

    rows = json.loads((folder / "data/s-P1-scripted.json").read_text())
    (folder / "data/twin.json").write_text(
        json.dumps([row | {"participant": "P9"} for row in rows])
    )
    assert (
        "Slot 1 was finished by P1 and P9"
        in analysed(folder / "data").people_participants["note"][0]
    )


@pytest.mark.slow
def test_the_stream_has_syllables_of_one_length_and_level_and_no_cue_at_a_boundary(
    project, tmp_path
):
    with browser(tmp_path / "profile") as context:
        page = open_site(context, project / SITE)
        samples = page.evaluate("""() => {
          const samples = Sound.render(STUDY.slots[1].parts[0].blocks[0].words, true);
          return new Uint8Array(samples.buffer).toBase64();
        }""")
    audio = np.frombuffer(base64.b64decode(samples), np.float32).reshape(120, syllables.RATE // 4)
    words, middle = stream_of(1)[0].split(), slice(9, 111)
    levels = np.sqrt((audio**2).mean(axis=1))
    assert (
        np.ptp(20 * np.log10(levels[middle])) < 0.1 and max(levels[0], levels[-1]) < levels[60] / 5
    )
    assert (
        len(
            {
                (word, sound.tobytes())
                for word, sound in zip(words[middle], audio[middle], strict=True)
            }
        )
        == 12
    )
    quiet = (
        np.sqrt((audio[middle].reshape(-1, syllables.RATE // 200) ** 2).mean(axis=1))
        < levels[60] / 100
    )
    assert np.convolve(quiet, np.ones(3), "valid").max() < 3  # never 15 ms of silence
    lags = np.arange(syllables.RATE // 200, syllables.RATE // 70)
    pitches = [
        np.argmax([sound[lag:] @ sound[:-lag] for lag in lags]) + lags[0] for sound in audio[middle]
    ]
    assert max(pitches) / min(pitches) < 1.06  # a semitone


def test_recordings_are_brought_to_one_length_and_level_at_their_own_pitch(tmp_path):
    for name, (rate, seconds, level) in {"a": (44100, 0.2, 0.9), "b": (8000, 0.4, 0.05)}.items():
        tone = level * np.sin(2 * np.pi * 200 * np.arange(int(rate * seconds)) / rate)
        wavfile.write(tmp_path / f"{name}.wav", rate, np.pad(tone, rate // 2).astype(np.float32))
    raw = {name: syllables.recorded(tmp_path / f"{name}.wav", name) for name in "ab"}
    for sound in syllables.equalised(raw, 250).values():
        assert (len(sound), np.abs(np.fft.rfft(sound)).argmax() * 4) == (4000, 200)
        assert sound.std() / 32767 == pytest.approx(syllables.LEVEL, rel=0.01)
    with pytest.raises(InputError, match=r"'a' lasts 20\d ms"):
        syllables.equalised(raw, 1000)


def test_orders_and_sides_are_counterbalanced(tmp_path):
    study = planned(tmp_path, conditions={"a": {}, "b": {}})
    slots = [
        (c.name, seed) for c, seed in sequence_trials.assignment(study.design, study.conditions)
    ]
    assert sorted(slots) == [(name, seed) for name in "ab" for seed in (1, 2, 3, 4)]
    first, second, third = (
        [
            t
            for t in sequence_trials.plan(study.design, study.conditions[0], seed)["parts"][0][
                "trials"
            ]
            if "target" in t
        ]
        for seed in (1, 2, 3)
    )
    assert (
        first
        == [trial | {"target_first": not trial["target_first"]} for trial in second[::-1]]
        != third
    )
    assert Counter(trial["target_first"] for trial in first) == {True: 4, False: 4}


@pytest.mark.slow
@pytest.mark.parametrize(("question", "accuracy"), [("yes_no", 100), ("rating", 50 + 50 * 5 / 6)])
def test_written_phases_with_other_questions(tmp_path, question, accuracy):
    changes = {
        "pause": "#",
        "phases": [{"tests": {"early": {"foils": "shifted"}}}, {}],
        "experiment": {"exposure": "written", "question": question, "block_seconds": 30},
    }
    site = built(tmp_path, **changes)
    with browser(tmp_path / "profile") as context:
        page = open_site(context, site)
        plan_cohorts(page, 2, "P2")
        with saving(page, tmp_path / "data") as rows:
            listen(page, WORDS)
    assert [(row["phase"], row["words"]) for row in rows if row["task"] == "exposure"] == [
        (1, 80),
        (1, 80),
        (2, 80),
        (2, 80),
    ]
    means = analysed(tmp_path / "data", **changes).people_accuracy
    assert means.set_index("test")["mean"].to_dict() == pytest.approx(
        {"early": accuracy, "words": accuracy}
    )


def test_a_recording_that_cannot_be_read_is_named(tmp_path):
    (tmp_path / "bi.wav").symlink_to("moved.wav")
    with pytest.raises(InputError, match=r"bi\.wav: cannot be read"):
        find_word_recordings(tmp_path, ["bi"])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"epochs": 1000}, "500 minutes"),
        ({"slots": 5}, "set 'seeds' to 5"),
        ({"tests": ["wrods"]}, "The nearest is 'words'"),
        ({"recordings": "config"}, "no .wav file for bi, bu"),
    ],
)
def test_refusals(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        planned(tmp_path, experiment=changes)


@pytest.mark.slow
def test_power_is_that_of_the_noncentral_t(project):
    power = read_result(project / "results/s/power.csv").set_index("effect")["power"]
    lead = 0.1 / np.sqrt(0.6 * 0.4 / 8) * np.sqrt(12)
    assert power.tolist() == pytest.approx(
        [0.05, stats.nct.sf(stats.t.isf(0.025, 11), 11, lead)], abs=0.025
    )


@pytest.mark.slow
def test_a_failed_rebuild_leaves_the_working_site(project, tmp_path):
    folder = shutil.copytree(project, tmp_path / "project")
    before = (folder / SITE / "study.js").read_bytes()
    write_project(folder, {"s": merged(STUDY, {"experiment": {"pronunciations": {"tu": "pi"}}})})
    assert "'pi' and 'tu' sound the same" in snakemake(folder, "experiment", check=False).stdout
    assert (folder / SITE / "study.js").read_bytes() == before


@pytest.mark.slow
def test_online_through_the_stand_in(project, tmp_path):
    with (
        serving(project / "results/s/experiment.jzip") as server,
        browser(tmp_path / "profile", offline=False) as context,
    ):
        ending = f'"completion_url": "{server.address}/done"'.encode()
        server.assets["/study.js"] = server.assets["/study.js"].replace(
            b'"completion_url": null', ending
        )

        def visit(name):
            page = context.new_page()
            page.goto(f"{server.page}?speed=1000&PROLIFIC_PID={name}")
            expect(page.locator(".page")).to_be_visible()
            return page

        # Everyone first asks for slot 1. One declines, and their slot goes to the next.
        server.is_late = True
        first, second, third, leaver = map(visit, ("one", "two", "three", "leaver"))
        server.is_late = False
        expect(visit("late").locator(".page")).to_contain_text("all the participants that it needs")
        leaver.get_by_role("button", name="I do not agree").click()
        wait_for(lambda: leaver.title() and server.ended == [False])
        expect(visit("late").locator(".page")).to_contain_text("Taking part")
        assert len(set(server.session.values())) == 4 and "one" not in str(server.session)

        listen(first, WORDS, screens=8)
        wait_for(lambda: first.title() and '"exposure"' in server.results[0])
        first.reload()
        listen(first, WORDS)
        expect(first.locator(".page")).to_contain_text("Thank you")
        first.reload()  # which uploads a second copy
        first.get_by_role("button", name="Finish").click()
        first.wait_for_url(f"{server.address}/done")

        server.is_down = True
        for page in (second, third):
            listen(page, WORDS)
            expect(page.locator(".page")).to_contain_text("could not be sent")
        with saving(third, tmp_path / "data"):
            third.get_by_role("button", name="Download my answers").click()
        server.is_down = False
        second.get_by_role("button", name="Try again").click()
        expect(second.locator(".page")).to_contain_text("Thank you")
        archive = server.export(tmp_path / "data/results.jrzip")
        (tmp_path / "plain.txt").write_text("\n".join(server.results))
    results = analysed(tmp_path / "data")
    assert results.people_trials.groupby("participant")["seed"].agg(set).to_dict() == {
        "one": {1},
        "two": {2},
        "three": {3},
    }
    assert (len(results.people_trials), results.people_ranking["score"].notna().all()) == (24, True)
    zipfile.ZipFile(archive).extractall(tmp_path / "unpacked")
    for export in ("plain.txt", "unpacked"):
        assert analysed(tmp_path / export).people_trials.groupby(
            "participant"
        ).size().to_dict() == {"one": 8, "two": 8}


@pytest.mark.slow
def test_firefox_resumes_after_a_crash_and_downloads(project, tmp_path):
    address, data = f"{(project / SITE / 'index.html').as_uri()}?speed=1000", tmp_path / "data"
    data.mkdir()
    with firefox(tmp_path / "profile", data) as page:
        page.send("Navigate", url=address)
        page.evaluate("() => ((slot.value = 1), (participant.value = 'P1'))")
        page.press("Start")
        page.evaluate(LISTEN, {"known": WORDS, "screens": 9, "attends": True})
        wait_for(lambda: page.evaluate("() => Records.all().then(([r]) => r.rows.length == 9)"), 30)
    with firefox(tmp_path / "profile", data) as page:
        page.send("Navigate", url=address)
        page.press("Resume")
        page.evaluate(LISTEN, {"known": WORDS, "screens": None, "attends": True})
        saved = data / "s-P1-scripted.json"
        rows = json.loads(
            wait_for(
                lambda: saved.exists() and saved.read_text().endswith("]\n") and saved.read_text(),
                30,
            )
        )
    assert [row["trial_index"] for row in rows if row["repeats"]] == [9]
    assert analysed(data).people_trials["correct"].tolist() == [1] * 8
