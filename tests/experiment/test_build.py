import csv
import json
import re
import wave
from pathlib import Path

import numpy as np
import participants
import pytest
from projects import require

import learnability.experiment
from learnability.errors import InputError
from learnability.experiment.materials import ExperimentSettings, read_materials
from learnability.experiment.speech import copy_recordings, synthesise
from learnability.experiment.verb_site import fill_site
from learnability.verbs.counts import Counts

COUNTS = Counts(["=V1", "V2"], ["S1", "S2"], [[2, 0], [1, 1]], [[0, 1], [0, 0]])
MATERIALS = read_materials(ExperimentSettings())


def build(folder, counts=COUNTS, **settings):
    settings = ExperimentSettings(**settings)
    materials = read_materials(settings, len(counts.verbs))
    participants.build(fill_site, "mine", counts, settings, materials, folder=folder)
    files = (path for path in (folder / "site").rglob("*") if path.is_file())
    return {path.relative_to(folder / "site").as_posix(): path.read_bytes() for path in files}


def pitch(path):
    """The median fundamental frequency in Hz, by the autocorrelation of loud 40 ms frames."""
    with wave.open(str(path)) as sound:
        rate, samples = sound.getframerate(), np.frombuffer(sound.readframes(10**6), "<i2") * 1.0
    size, shortest = rate // 25, rate // 600
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    loud = frames[frames.std(axis=1) > samples.std()]
    lags = [np.correlate(f, f, "full")[size - 1 + shortest :].argmax() + shortest for f in loud]
    return rate / np.median(lags)


@pytest.mark.slow
@pytest.mark.parametrize("voice", ["en-us", "en-gb", "fr-fr"])
def test_the_child_speaks_at_a_childs_pitch_and_the_adult_at_a_mans(tmp_path, voice):
    require("espeak-ng")
    (tmp_path / "audio").mkdir()
    words = "blergen gund nagid"
    speech = synthesise([("adult", words), ("child", words)], MATERIALS, voice, tmp_path)
    assert 80 < pitch(tmp_path / speech["adult"][words][0]) < 155
    assert 250 < pitch(tmp_path / speech["child"][words][0]) < 400
    with pytest.raises(InputError, match="voice does not exist"):
        synthesise([("adult", words)], MATERIALS, "zzq", tmp_path)


@pytest.mark.slow
def test_a_build_is_self_contained_and_more_slots_change_no_earlier_one(tmp_path):
    require("npm", "espeak-ng")
    few, more = build(tmp_path / "few", slots=2), build(tmp_path / "more", slots=6)
    assert more["assignment.csv"].startswith(few["assignment.csv"])
    sheet = list(csv.DictReader(more["assignment.csv"].decode().splitlines()))
    assert [row["slot"] for row in sheet] == list("123456")
    assert "'=V1_word" in sheet[0]
    early, late = (json.loads(site["study.js"][14:-2]) for site in (few, more))
    assert early["slots"].items() < late["slots"].items()
    linked = re.findall(r'(?:src|href)="(.*?)"', more["index.html"].decode())
    clips = [clip for said in late["speech"].values() for files in said.values() for clip in files]
    assert "jspsych/jspsych.js" in linked
    assert all(more[name] for name in linked + clips)
    assert not list((tmp_path / "more/scratch").iterdir())


def test_recordings_of_sentences_are_preferred_to_those_of_words(tmp_path):
    for folder in ("adult", "child", "audio"):
        (tmp_path / folder).mkdir()
    for name in ("nagid", "gund", "tombat", "nagid_gund_tombat"):
        (tmp_path / f"adult/{name}.mp3").write_text(name)
    materials = read_materials(ExperimentSettings(recordings=tmp_path))
    wanted = [("adult", "nagid gund tombat"), ("adult", "gund tombat nagid")]
    speech = copy_recordings(wanted, materials, tmp_path)["adult"]
    heard = [[(tmp_path / file).read_text() for file in speech[words]] for _, words in wanted]
    assert heard == [["nagid_gund_tombat"], ["gund", "tombat", "nagid"]]
    with pytest.raises(InputError, match=r"no file for adult/norg, child/gund\."):
        copy_recordings([("adult", "nagid norg tombat"), ("child", "gund")], materials, tmp_path)


@pytest.mark.parametrize(("present", "absent"), [("npm", "espeak-ng"), ("espeak-ng", "npm")])
def test_a_missing_program_is_named(tmp_path, monkeypatch, present, absent):
    (tmp_path / present).touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=f"needs the program {absent}"):
        build(tmp_path, slots=2)


def test_the_lock_pins_every_package_by_hash_and_holds_no_registry_address():
    lock = Path(learnability.experiment.__file__).with_name("package-lock.json")
    packages = [found for name, found in json.loads(lock.read_text())["packages"].items() if name]
    assert packages
    assert all("integrity" in package and "resolved" not in package for package in packages)


@pytest.mark.slow
def test_twelve_verbs_each_get_a_word_and_a_scene_that_ends_unlike_the_others(tmp_path):
    require("npm", "espeak-ng", "chromium")
    counts = Counts([f"V{n}" for n in range(12)], ["S1", "S2"], [[1, 0]] * 12, [[0, 0]] * 12)
    language = json.loads(build(tmp_path, counts, slots=2)["study.js"][14:-2])["pairs"][0][
        "language"
    ]
    assert len(set(language["verbs"].values())) == 12
    play = """(action) => {
      const trial = { action, subject: "lion", object: "elephant" };
      document.body.innerHTML = `<div class="stage">${Scenes.draw(trial)}</div>`;
      return Scenes.play(trial, 30).then(() => null);
    }"""
    with participants.browser(tmp_path / "profile") as context:
        page, endings = participants.open_site(context, tmp_path / "site"), set()
        for action in language["actions"].values():
            page.evaluate(play, action)
            endings.add(page.locator(".scene").screenshot(path=tmp_path / f"{action}.png"))
    assert len(endings) == 12


@pytest.mark.slow
def test_words_that_cannot_be_told_apart_or_said_are_warned_of(tmp_path, caplog):
    require("espeak-ng")
    rows = "má,lion\nmà,elephant\n象,giraffe\ngund,verb\nflern,verb\n"
    (tmp_path / "words.csv").write_text(f"word,meaning\n{rows}")
    (tmp_path / "texts.md").write_text("# consent\nHello\n# of visits: 2\n\\# consent\n")
    (tmp_path / "audio").mkdir()
    settings = ExperimentSettings(
        slots=2, vocabulary=tmp_path / "words.csv", texts=tmp_path / "texts.md"
    )
    study = fill_site("mine", COUNTS, settings, read_materials(settings), tmp_path)
    assert "tone marks" in caplog.text and "will spell out '象'" in caplog.text
    assert study["texts"]["consent"] == ["Hello\n# of visits: 2\n# consent"]
