"""A user's own pictures and sounds, and what the synthesiser says."""

import base64
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from participants import open_site
from projects import require
from sequence_studies import RATE, SYLLABLES, analysed, built, own_sound, own_stimuli, planned

from learnability import InputError, run_study
from learnability.experiment import syllables, voices
from learnability.experiment.sequence_site import fill_site

pytestmark = pytest.mark.xdist_group("stimuli")


def filled(folder, **changes):
    study = planned(folder, **changes)
    (folder / "site/audio").mkdir(parents=True)
    return fill_site("s", study.design, study.taught, folder / "site")


@pytest.mark.slow
def test_the_browser_gets_every_sample_as_given_with_the_gap(context, tmp_path):
    table = own_stimuli(tmp_path, ".wav")
    page = open_site(context, built(tmp_path, experiment={"stimuli": table, "word_gap_ms": 20}))
    rate, channels = page.evaluate("""() => {
      const sound = Sound.render(Words.places("ti tu ti"), STUDY.fades);
      const channel = (n) => new Uint8Array(sound.getChannelData(n).buffer).toBase64();
      return [sound.sampleRate, [0, 1].map(channel)];
    }""")
    heard = np.transpose([np.frombuffer(base64.b64decode(each), np.float32) for each in channels])
    given = [np.pad(own_sound(word), [(0, 441), (0, 0)]) for word in ("ti", "tu", "ti")]
    assert rate == RATE and np.array_equal(heard * 2**15, np.concatenate(given))


def test_a_sound_of_a_lower_rate_keeps_its_length_and_pitch(tmp_path, caplog):
    table = own_stimuli(tmp_path, ".wav")
    tone = np.sin(2 * np.pi * 200 * np.arange(4000) / 8000)
    soundfile.write(tmp_path / "files/item 0.wav", tone / 2, 8000)
    study = filled(tmp_path, experiment={"stimuli": table})
    place = study["words"].index("tu")
    (tmp_path / "tu.wav").write_bytes(base64.b64decode(study["sounds"][place]))
    samples, rate = soundfile.read(tmp_path / "tu.wav")
    assert (samples.shape, rate, study["durations"][place]) == ((RATE // 2, 2), RATE, 500)
    assert np.abs(np.fft.rfft(samples[:, 1])).argmax() * 2 == 200
    assert "item 0.wav will be resampled to 22,050 Hz" in caplog.text


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("tu,gone.png,z", r"line 2: .*gone\.png: cannot be read"),
        ("tu,text.png,z", r"line 2: .*text\.png: this is not a picture"),
        ("tu,cut.png,z", r"line 2: .*cut\.png: this is not a picture"),
        ("tu,text.svg,z", r"line 2: .*text\.svg: this is not a picture"),
        ("tu,text.mp3,z", r"line 2: .*text\.mp3: this is not a sound"),
        ("tu,text.doc,z", "line 2: 'text.doc' should end in"),
        ("tu,sound.wav,z", "line 3: the files must be all pictures, or all sounds"),
        ("tu,files/item 1.png,z", "line 3: 'pi' has the same file name as 'tu'"),
        ("tu,files/item 0.png,W", "line 3: 'pi' has the same key as 'tu'"),
        ("tu,files/item 0.png,shift", "line 2: the key 'shift' should be one character"),
        ("tu,files/item 0.png,", "line 2: 'key' is blank"),
        ("too,files/item 0.png,z", "has no row for tu"),
    ],
)
def test_a_faulty_table_is_refused_before_the_build(tmp_path, row, cause):
    table = Path(own_stimuli(tmp_path, ".png", "qwertyuiopas"))
    for suffix in ("png", "svg", "mp3", "doc"):
        (tmp_path / f"text.{suffix}").write_text("<p>Not found</p>")
    (tmp_path / "cut.png").write_bytes((tmp_path / "files/item 0.png").read_bytes()[:200])
    soundfile.write(tmp_path / "sound.wav", own_sound("tu"), RATE)
    table.write_text(re.sub("\ntu,.*", f"\n{row}", table.read_text()))
    with pytest.raises(InputError, match=cause):
        planned(tmp_path, experiment={"stimuli": table.name})


def test_the_table_turns_file_names_in_anyones_data_back_into_words(tmp_path):
    table = own_stimuli(tmp_path, ".png")

    def files(string, form):
        return " ".join(form.format(SYLLABLES.index(word)) for word in string.split())

    forms = ["item {}.png", "img/ITEM {}.PNG", '<img src="a/item%20{}.png">']
    rows = [
        (f"P{n}", files("tu pi ro", form), files("ro go la", form), answer)
        for n, form in enumerate(forms)
        for answer in (files("tu pi ro", form), files("tu pi ro", form), files("ro go la", form))
    ]
    data = tmp_path / "data.csv"
    pd.DataFrame(rows, columns=["participant", "target", "foil", "response"]).to_csv(data)
    tests = {"words": {"foils": None, "pairs": [["tu pi ro", "ro go la"]]}}
    trials = analysed(data, tests=tests, experiment={"stimuli": table}).people_trials
    assert set(zip(trials["target"], trials["foil"], strict=True)) == {("tu pi ro", "ro go la")}
    assert trials.groupby("participant")["correct"].sum().tolist() == [2, 2, 2]

    data.write_text("participant,trial,word\nP,1,img/item 11.png\nP,2,img/item 1.png\n")
    logged = {"heard": {"path": data}, "trace": True, "experiment": {"stimuli": table}}
    learner = {"learners": {"ngram": {"model": "ngram"}}, "seeds": 1, "controls": False}
    trace = run_study(progress=False, kind="sequences", **logged, **learner).trace
    assert trace["word"].tolist() == ["ti", "pi"]


@pytest.mark.slow
def test_each_words_sounds_are_printed_and_a_spelt_out_word_is_warned_of(tmp_path, caplog):
    require("espeak-ng")
    (tmp_path / "audio").mkdir()
    spellings = {"vi": "vi", "pi": "[[p'i:]]", "go": "go", "wadim": "wadim"}
    voices.announce("s", spellings, "en-us", tmp_path, are_syllables=True)
    said = pd.read_csv(tmp_path / "audio/pronunciations.csv", index_col="word")
    assert said["syllables"].to_dict() == {"vi": 3, "pi": 1, "go": 1, "wadim": 2}
    assert "pi /p\u02c8i\u02d0/" in caplog.text and "will spell out 'vi'" in caplog.text
    assert "not one syllable as spoken ('vi' has 3, 'wadim' has 2)" in caplog.text
    phonemes, letters = (
        syllables.synthesised(s, "en-us", 250, tmp_path) for s in ("[[pi:]]", "pee")
    )
    assert len(phonemes) == pytest.approx(len(letters), rel=0.2)


@pytest.mark.parametrize(
    ("question", "pause", "is_warned"),
    [("yes_no", None, True), ("yes_no", "#", False), ("choice", None, False)],
)
def test_strings_to_judge_need_a_pause(tmp_path, caplog, question, pause, is_warned):
    filled(tmp_path, pause=pause, experiment={"exposure": "written", "question": question})
    assert ("get the strings run together" in caplog.text) == is_warned


def test_too_many_key_presses_are_refused(tmp_path):
    with pytest.raises(InputError, match="6,000 trials are over the limit of 5,000"):
        planned(tmp_path, experiment={"question": "guess", "epochs": 50})
