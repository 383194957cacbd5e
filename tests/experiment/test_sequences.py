"""A study of sequences, from consent to the ranking of learners, in a lab."""

import base64
import json
import shutil
from collections import Counter

import numpy as np
import pytest
from participants import listen, open_site, saving, start_session
from playwright.sync_api import expect
from projects import require, snakemake, write_project
from scipy import stats
from scipy.io import wavfile
from sequence_studies import STUDY, WORDS, analysed, built, planned, stream_of

from learnability import InputError
from learnability.experiment import sequence_trials, syllables
from learnability.experiment.recordings import find_word_recordings
from learnability.inputs.config import merged
from learnability.project.columns import read_result

pytestmark = pytest.mark.xdist_group("sequence site")
SITE = "results/s/experiment"
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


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
def test_from_consent_to_the_ranking_in_a_lab(context, project, tmp_path):
    folder = shutil.copytree(project, tmp_path / "project")
    for slot in (1, 2, 3, 4):
        page = open_site(context, folder / SITE)
        start_session(page, slot, f"P{slot}")
        with saving(page, folder / "data") as rows:
            played = listen(page, WORDS, attends=slot != 4)
        assert played[:1] == stream_of(slot)
        assert all(row["speech_played"] for row in rows if row["task"] in ("exposure", "choice"))
    snakemake(folder)
    left_out = read_result(folder / "results/s/people_participants.csv")["left_out"]
    assert left_out.tolist() == ["", "", "", "failed 2 of 2 attention checks"]
    trials = read_result(folder / "results/s/people_trials.csv")
    assert (len(trials), trials["correct"].min(), set(trials["source"])) == (24, 1, {"scripted"})
    assert trials["seed"].tolist() == trials["participant"].str[1:].astype(int).tolist()
    errors = read_result(folder / "results/s/people_ranking.csv").groupby("learner")["score"].min()
    # Two people's 16 right answers predict the third's, with half an error added. That is all.
    assert errors[["bigram", "unigram"]].tolist() == pytest.approx([100 * 0.5 / 17] * 2)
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
    context, project
):
    page = open_site(context, project / SITE)
    samples = page.evaluate("""() => {
      const samples = Sound.render(STUDY.slots[1].parts[0].blocks[0].words, true).getChannelData(0);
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
def test_written_phases_with_other_questions(context, tmp_path, question, accuracy):
    changes = {
        "pause": "#",
        "phases": [{"tests": {"early": {"foils": "shifted"}}}, {}],
        "experiment": {"exposure": "written", "question": question, "block_seconds": 30},
    }
    site = built(tmp_path, **changes)
    page = open_site(context, site)
    start_session(page, 2, "P2")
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


def heard_so_far(page, words):
    """Wait until the record on the disk says that so many words were heard. Give how many."""
    return page.evaluate(
        """async (words) => {
          for (;;) {
            const heard = (await Records.all())[0].progress?.words_heard;
            if (heard >= words) return heard;
            await Screens.wait(20);
          }
        }""",
        words,
    )


def go_on(page):
    page.get_by_role("button", name="Continue").press("Enter")


@pytest.mark.slow
def test_a_stream_carries_on_after_a_reload_and_lost_sound_leaves_someone_out(
    context, project, tmp_path
):
    context.add_init_script("""{
      const Own = AudioContext;
      window.AudioContext = function (options) {
        if (window.isBroken) throw new Error("No device");
        return (window.device = new Own(options));
      };
    }""")
    page, stream = open_site(context, project / SITE), stream_of(1)[0].split()
    start_session(page, 1, "P1")
    listen(page, screens=3)
    expect(page.locator("#session")).to_contain_text("This part lasts about 30 seconds.")
    page.goto(page.url.replace("=1000", "=1"))
    listen(page, screens=2)
    heard_so_far(page, 3)
    page.reload()
    expect(page.locator(".page")).to_contain_text("carry on")
    heard = heard_so_far(page, 3)
    assert listen(page, screens=1) == [" ".join(stream[heard:])]
    assert page.evaluate("device.sampleRate") == syllables.RATE
    page.evaluate("isBroken = true, device.close()")
    expect(page.locator("#session button:enabled")).to_have_text(["Play again"])
    page.get_by_role("button", name="Play again").press("Enter")
    page.get_by_role("button", name="Go on without").press("Enter")
    go_on(page)
    expect(page.locator(".page")).to_contain_text("Choosing")
    page.goto(page.url.replace("=1", "=1000"))
    with saving(page, tmp_path / "data") as rows:
        listen(page, WORDS)
    (row,) = [row for row in rows if row["task"] == "exposure"]
    assert heard <= row["words_heard"] < 110 and not row["speech_played"]
    missed = f"did not hear {-(-100 * (120 - row['words_heard']) // 120)}% of the exposure"
    expect(open_site(context, project / SITE).locator("tbody")).to_contain_text(missed)
    with pytest.raises(InputError, match=missed):
        analysed(tmp_path / "data")


@pytest.mark.slow
def test_the_sound_check_waits_can_be_replayed_and_says_what_was_right(context, project):
    page = open_site(context, project / SITE, speed=2)
    start_session(page, 1, "P1")
    listen(page, screens=1)
    expect(page.locator("#session button:enabled")).to_have_text(["Play the tones"])
    assert page.evaluate("window.tonesHeard") is None
    page.evaluate("""new MutationObserver(() => (window.told ??= document.querySelector(".correct")
      ?.textContent)).observe(document.body, { childList: true, subtree: true })""")
    for is_right in (False, True):
        page.get_by_role("button", name="Play the tones").press("Enter")
        expect(page.locator("#session button:enabled")).to_have_count(6)
        page.keyboard.press(str(page.evaluate("tonesHeard")) if is_right else "5")
        expect(page.get_by_role("alert")).to_have_count(0 if is_right else 1)
    page.wait_for_function("window.told === 'That was right.'")


@pytest.mark.slow
def test_written_words_wait_while_the_tab_is_hidden_and_that_is_noted(context, tmp_path):
    changes = {"pause": "#", "experiment": {"exposure": "written"}}
    page = open_site(context, built(tmp_path, **changes), speed=1)
    start_session(page, 1, "P1")
    listen(page, screens=2)
    heard_so_far(page, 1)
    page.evaluate(HIDE, True)
    page.wait_for_timeout(400)
    expect(page.locator(".word")).to_be_empty()
    heard = heard_so_far(page, 1)
    page.wait_for_timeout(1100)
    assert heard_so_far(page, 1) == heard
    page.evaluate(HIDE, False)
    heard_so_far(page, heard + 4)
    page.goto(page.url.replace("=1", "=1000"))
    with saving(page, tmp_path / "data") as rows:
        rest = listen(page, WORDS)[0].split()
    (row,) = [row for row in rows if row["task"] == "exposure"]
    assert len(rest) < 160 and len(rest) % 4 == 0  # from the start of a later string
    assert (row["words_heard"], row["hidden"]) == (160, True) and row["hidden_ms"] >= 1500
    (note,) = analysed(tmp_path / "data", **changes).people_participants["note"]
    assert note == (
        f"P1 had the tab hidden for {row['hidden_ms'] // 1000} s of the exposure, and had the "
        "exposure interrupted 1 time."
    )
