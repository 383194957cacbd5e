"""`heard`: each learner hears one participant's own stream, and takes that participant's tests."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from projects import run_here
from scipy import stats

from learnability import run_study
from learnability.commands import verify
from learnability.engine.learning.procedure import procedure_for
from learnability.errors import InputError
from learnability.project.in_memory import FOLDER
from learnability.project.plan import make_plan
from learnability.project.saved_plan import parse_plan, plan_text

BIGRAM = {"tp": {"model": "ngram", "smoothing": 1}}
SYLLABLES = [consonant + vowel for consonant in "bdgklmnpt" for vowel in "aiu"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan(**settings):
    """The study as a job gets it."""
    study = {"kind": "sequences", "seeds": 1, "learners": BIGRAM, "heard": {"path": "log.csv"}}
    Path("config.yaml").write_text(json.dumps({"studies": {FOLDER: study | settings}}))
    return parse_plan(plan_text(make_plan(path=Path("config.yaml")))).main[0]


def run(**settings):
    study = {"seeds": 1, "learners": BIGRAM, "heard": {"path": "log.csv"}, "controls": False}
    return run_study(progress=False, **study | settings)


def log_of(**streams):
    rows = [
        (name, trial, word)
        for name, words in streams.items()
        for trial, word in enumerate(words.split(), start=1)
    ]
    return pd.DataFrame(rows, columns=["participant", "trial", "word"])


def streams_of(study):
    return {
        name: " ".join(own.training.strings[each] for each in own.training.listed)
        for condition in study.conditions
        for name, own in condition.participants.items()
    }


def experiment(people=8, seed=1):
    """Each person hears four words of their own, and then prefers them to part-words."""
    draw, heard, tested = random.Random(seed), [], []
    for number in range(people):
        name, group = f"p{number + 1}", "short" if number % 2 else "long"
        syllables = draw.sample(SYLLABLES, 12)
        words = [syllables[first : first + 3] for first in range(0, 12, 3)]
        stream = words + draw.choices(words, k=20 if number % 2 else 40)
        spoken = enumerate((syllable for word in stream for syllable in word), start=1)
        heard += [(name, group, trial, syllable) for trial, syllable in spoken]
        for word in words:
            for other in (each for each in words if each is not word):
                target, foil = " ".join(word), " ".join([other[2], *word[:2]])
                tested.append((name, target, foil, target if draw.random() < 0.8 else foil))
    return (
        pd.DataFrame(heard, columns=["participant", "group", "trial", "word"]),
        pd.DataFrame(tested, columns=["participant", "target", "foil", "response"]),
    )


def save(log, tested=None):
    log.to_csv("log.csv", index=False)
    if tested is not None:
        tested.to_csv("tested.csv", index=False)
    return {"path": "tested.csv", "source": "simulated"}


def test_each_participant_has_their_own_vocabulary():
    """P(b | a) is (5 + 1) / (5 + 4) among four words. With both people's eight, it is 6/13."""
    log = log_of(p1="a b c d " * 5, p2="e f g h " * 5).sample(frac=1, random_state=1)
    rows = [("p1", "a b", "b a", "target"), ("p2", "e f", "f e", "foil")]
    judgments = save(log, pd.DataFrame(rows, columns=["participant", "target", "foil", "response"]))
    found = run(judgments=judgments).familiarity.set_index(["participant", "string"])["familiarity"]
    assert found.to_dict() == pytest.approx(
        {("p1", "a b"): 6 / 9, ("p1", "b a"): 1 / 9, ("p2", "e f"): 6 / 9, ("p2", "f e"): 1 / 9}
    )


@pytest.mark.parametrize("learner", ["parser", pytest.param("srn", marks=pytest.mark.slow)])
@pytest.mark.parametrize("pause", [None, "#"])
def test_a_participant_s_learners_are_those_of_a_study_of_their_stream(learner, pause):
    strings = {"p1": ["a b c", "d e f", "a b c", "a b c"], "p2": ["d e f", "a b c", "d e f"]}
    rows = [(name, n, each) for name, own in strings.items() for n, each in enumerate(own * 5)]
    save(pd.DataFrame(rows, columns=["subject", "trial", "sentence"]))
    shared = {"learners": [learner], "seeds": 2, "pause": pause, "controls": False}
    shared["tests"] = {"t": {"pairs": [["a b c", "c d e"], ["d e f", "f a b"]]}}
    logged = run(**shared, training={"epochs": 3}).familiarity.query("participant == 'p2'")
    training = {"epochs": 3, "order": "as_listed"}
    alone = run_study(progress=False, patterns=strings["p2"] * 5, training=training, **shared)
    assert logged["familiarity"].tolist() == alone.familiarity["familiarity"].tolist()


@pytest.mark.slow
def test_groups_accuracy_and_ranking_with_a_fresh_lexicon_for_each_person():
    log, tested = experiment()
    learners = BIGRAM | {"unigram": {"model": "ngram", "order": 1}}
    results = run(judgments=save(log, tested), learners=learners, seeds=2, controls=True)
    right = (tested["response"] == tested["target"]).groupby(tested["participant"]).mean()
    accuracy = results.people_accuracy.set_index("condition")
    assert accuracy.loc["long", "mean"] == pytest.approx(
        100 * right[["p1", "p3", "p5", "p7"]].mean()
    )
    assert accuracy["participants"].tolist() == [4, 4, 8]
    assert len(results.learner_scores) == 2 * 2 * 8
    means = results.learner_means.query("shared and learner == 'tp'")
    assert means[["mean", "n"]].to_numpy().tolist() == [[100, 4], [100, 4]]
    controls = results.controls.query("learner == 'tp'")
    assert (controls["n"] == 4).all()
    assert (controls["mean"] < 85).all()
    assert results.training["updates"].tolist() == [132] * 4 + [72] * 4
    assert results.learner_anova["n"].tolist() == [8, 8]
    assert {"tp", "unigram"} < set(results.people_ranking["learner"])
    assert results.people_trials["participant"].nunique() == 8


@pytest.mark.slow
def test_each_person_is_predicted_from_their_own_stream():
    """Two groups hear opposite languages. With the logs swapped, the learner explains nothing."""
    streams = {f"p{n}": "a b c " * 9 if n % 2 else "c b a " * 9 for n in range(10)}
    pairs = [("a b", "b a"), ("b c", "c b"), ("c a", "a c")] * 3
    rows = [(f"p{n}", *pair, pair[1 - n % 2]) for n in range(10) for pair in pairs]
    tested = pd.DataFrame(rows, columns=["participant", "target", "foil", "response"])

    def bits(streams):
        ranking = run(judgments=save(log_of(**streams), tested)).people_ranking
        return ranking.query("learner == 'tp'")["bits"].min()

    assert bits(streams) < 0.2
    assert bits(dict(zip(streams, reversed(streams.values()), strict=True))) > 0.95


def test_one_file_may_hold_the_log_and_the_answers():
    log, tested = experiment(people=2)
    apart = plan(judgments=save(log, tested))
    both = pd.concat([log, tested.assign(trial=tested.index % 12)]).sample(frac=1, random_state=1)
    both.to_csv("r.csv", index=False, na_rep="NA")
    both.to_excel("excel.xlsx", index=False)
    Path("people").mkdir()
    for name, own in both.groupby("participant"):
        own.drop(columns="participant").to_json(f"people/{name}.json", orient="records")
    for path in "r.csv", "excel.xlsx", "people":
        together = plan(heard={"path": path}, judgments={"path": path})
        assert together.learners == apart.learners
        assert together.judgments.trials == apart.judgments.trials


def test_a_test_row_is_never_heard():
    rows = ["p1,1,learn,a b,,", "p1,2,learn,c d,,", "p1,3,test,a d,no,yes", "p1,4,test,a b,yes,yes"]
    Path("log.csv").write_text("\n".join(["subject,trial,phase,string,legal,response", *rows]))
    with pytest.raises(InputError, match=r"line 4: .* both heard and tested"):
        plan(judgments={"path": "log.csv"})
    assert "'phase' is 'test'" in plan().conditions[0].notes[0]
    study = plan(
        heard={"path": "log.csv", "keep": {"phase": "learn"}}, judgments={"path": "log.csv"}
    )
    assert streams_of(study) == {"p1": "a b c d"}
    test = study.conditions[0].participants["p1"].tests["test"]
    assert (test.grammatical.strings, test.ungrammatical.strings) == (["a b"], ["a d"])


@pytest.mark.parametrize("form", ["{}", "<p>{}</p>", "audio/{}.wav"])
@pytest.mark.parametrize("joiner", [" ", "-", ""])
def test_items_are_spelt_in_their_participant_s_words(form, joiner):
    log, tested = experiment(people=2)
    plain = plan(judgments=save(log, tested))
    for column in "target", "foil", "response":
        tested[column] = tested[column].str.replace(" ", joiner).str.title().map(form.format)
    written = plan(judgments=save(log.assign(word=log["word"].map(form.format)), tested))
    assert written.judgments.trials == plain.judgments.trials
    assert streams_of(written) == streams_of(plain)


@pytest.mark.parametrize(
    ("trials", "message"),
    [
        ([1, 2, 4], "line 4: the participant 'p1' has trial 4, but no word at trial 3"),
        ([2, 3, 4], "line 2: .* no word at trial 1"),
        ([2, 1, 2], "line 4: .* trial 2 twice: it is also in log.csv, line 2"),
        ([1, "", 3], "line 3: 'trial' should number the trials, but is blank"),
        ([1, 1.5, 2], "line 3: .* but is '1.5'"),
    ],
)
def test_a_gap_or_a_repeat_is_refused_with_its_place(trials, message):
    save(log_of(p1="a b c").assign(trial=trials))
    with pytest.raises(InputError, match=message):
        plan()


def test_trials_may_count_from_0_and_na_is_a_syllable():
    save(log_of(p1="na nu 1 none").assign(trial=[3.0, 2.0, 1.0, 0.0]))
    assert streams_of(plan()) == {"p1": "none 1 nu na"}


def test_a_log_that_is_someone_else_s_is_refused():
    log, tested = experiment(people=2)
    with pytest.raises(InputError, match="nothing says what the participant 'p2' heard"):
        plan(judgments=save(log.query("participant == 'p1'"), tested))
    left_out = {"path": "tested.csv", "exclude": {"p2": "no log"}}
    assert list(streams_of(plan(judgments=left_out))) == ["p1"]
    with pytest.raises(InputError, match="'p1' never heard most of the words"):
        plan(judgments=save(log.assign(word=log["word"] + "x"), tested))
    with pytest.raises(InputError, match="'long' here, but in 'short' in the judgments"):
        plan(judgments=save(log, tested.assign(condition="short")))


def test_one_person_may_have_a_log_in_each_condition():
    log = pd.concat([log_of(p1="a b a b").assign(group="x"), log_of(p1="c d c").assign(group="y")])
    rows = [("p1", "x", "a b", "b b", "target"), ("p1", "y", "c d", "d d", "foil")]
    tested = pd.DataFrame(rows, columns=["participant", "group", "target", "foil", "response"])
    with pytest.raises(InputError, match="in both 'x' and 'y'"):
        plan(judgments=save(log, tested))
    study = plan(judgments={"path": "tested.csv", "within": True})
    words = {c.name: c.participants["p1"].lexicon.words for c in study.conditions}
    assert words == {"x": ["a", "b"], "y": ["c", "d"]}


@pytest.mark.parametrize(
    "settings",
    [{"patterns": ["a b"]}, {"training": {"order": "shuffled"}}, {"replicas": {"count": 2}}],
)
def test_settings_that_a_log_would_override_are_refused(settings):
    save(log_of(p1="a b c"))
    with pytest.raises(InputError, match=f"{next(iter(settings))}.*(cannot go with|a log)"):
        plan(**settings)


@pytest.mark.slow
def test_the_workflow_has_one_file_for_all_participants_and_reports_on_them():
    plan(judgments=save(*experiment(people=6)), trace=True)
    Path("config").mkdir()
    Path("config.yaml").rename("config/config.yaml")
    run_here("all")
    assert len(list(Path("results", FOLDER, "learners").rglob("*.h5"))) == 2  # one for each group
    assert pd.read_csv(f"results/{FOLDER}/trace.csv")["participant"].nunique() == 6
    assert "There are logs of 6 participants" in Path("results/report.html").read_text()
    stored = next(Path("results", FOLDER, "learners").rglob("*.h5"))
    assert verify._recompute(Path("results").resolve(), stored.relative_to("results").as_posix())


def test_the_work_can_stop_between_participants():
    (cohort, _) = plan(judgments=save(*experiment(people=6)), learners=["parser"]).learners
    whole, first, second = (procedure_for(cohort.recipe, 1) for _ in range(3))
    whole.advance(0, whole.total)
    stopped = first.advance(0, 1)
    assert stopped == 132
    second.restore(first.state())
    second.advance(stopped, second.total)
    assert second.result().keys() == whole.result().keys()
    for name, array in whole.result().items():
        np.testing.assert_array_equal(second.result()[name], array)


@pytest.mark.parametrize("given", ["heard", "strings"])
def test_a_stream_with_a_syllable_on_each_line(given):
    path = str(
        Path(__file__).parents[1] / "data/cases/stream-with-a-syllable-a-line/config/stream.txt"
    )
    study = {"heard": {"path": path}}
    if given == "strings":
        study = {"strings": path, "training": {"epochs": 1, "order": "as_listed"}}
    results = run_study(progress=False, learners=BIGRAM, seeds=1, **study)
    assert results.training[["updates", "types"]].to_numpy().tolist() == [[36, 12]]
    chances = results.transitions.query("distance == 1").set_index(["given", "next"])["probability"]
    assert (chances["ka", "mo"], chances["li", "ne"]) == pytest.approx((1, 1 / 3))


def test_claims_and_variants_take_the_participant_as_the_unit():
    log, tested = experiment()
    judgments = save(log.rename(columns={"group": "condition"}), tested) | {
        "exclude": {"p8": "asleep"}
    }
    Path("means.csv").write_text("source,learners,test,condition,mean\nX,tp,test,long,80\n")
    kinds = {
        "mean": {"condition": "long", "mean": 80},
        "effect": {},
        "pair": {"higher": "short", "lower": "long"},
        "rise": {},
        "wilks_lambda": {"value": 0.5, "df": 1, "n": 8},
    }
    shared = {"place": "p. 1", "published": "so", "test": "test"}
    claims = [{"claim": kind, "kind": kind} | shared | own for kind, own in kinds.items()]
    Path("claims.yaml").write_text(json.dumps(claims))
    results = run(
        seeds=2,
        learners={"tp": {"model": "parser"}, "gram": {"model": "ngram"}},
        judgments=judgments,
        published="means.csv",
        claims="claims.yaml",
        multiverse=[{"learners.gram.order": [1, 2]}],
    )
    scores = results.learner_scores.query("learner == 'tp'")
    means = scores.groupby(["condition", "participant"])["percent"].mean()
    long, short, found = means["long"], means["short"], results.claims.set_index("claim")
    for claim, test in {
        "mean": stats.ttest_1samp(long - 80, 0),
        "pair": stats.ttest_ind(short, long, equal_var=False),
        "rise": stats.ttest_ind(short, long, equal_var=False),
    }.items():
        assert "{:+.1f} to {:+.1f}".format(*test.confidence_interval()) in found["reason"][claim]
    assert f"F(1, 5) = {stats.f_oneway(long, short).statistic:.2f}" in found["replicated"]["effect"]
    assert "repeated measures" in found["reason"]["wilks_lambda"]
    assert results.table1["mean"].tolist() == pytest.approx([long.mean(), short.mean(), 80])
    varied = results.multiverse_learners.query("learner == 'gram' and shared")
    assert varied[["mean", "n"]].to_numpy().tolist() == [[100, 4], [100, 3], [50, 4], [50, 3]]
    with pytest.raises(InputError, match="replicas: a replica draws new words"):
        plan(replicas={"count": 2})
