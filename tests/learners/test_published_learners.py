"""Each learner besides the SRN against something independent."""

import importlib.util
import itertools
import json
import math
from collections import Counter

import numpy as np
import pytest
from projects import ROOT, unavailable
from scipy import stats

from learnability import check_learner, run_study
from learnability.engine.storage.provenance import digest
from learnability.learners import catalogue
from learnability.learners.chunk_strength import ChunkStrength
from learnability.learners.minerva import Minerva
from learnability.learners.parser import Parser
from learnability.learners.parser import plain as plain_parser
from learnability.learners.ppm import Ppm
from learnability.learners.rescorla_wagner import NO_CUE, RescorlaWagner, learn_events
from learnability.learners.segmenter import Segmenter
from learnability.learners.segmenter import plain as plain_segmenter
from learnability.learners.segmenter.kernel import _comes_up
from learnability.learners.streams import Draws, Stream, stream
from learnability.learners.torch import Recurrent
from learnability.learners.tracx import Tracx
from learnability.learners.tracx import plain as plain_tracx
from learnability.learners.tracx.kernel import _tanh

LETTERS = list("abcdefghijkl")
STREAM = list("".join(np.random.default_rng(0).choice(["abc", "def", "ghi", "jkl"], 150)))


def peer(name):
    """tools/record_peers.py made these."""
    return json.loads((ROOT / f"tests/data/peers/{name}.json").read_text())


@pytest.fixture
def torch():
    if not importlib.util.find_spec("torch"):
        unavailable("PyTorch is not installed")
    return importlib.import_module("torch")


@pytest.mark.parametrize("run", peer("parser"))
def test_parser_has_pyagls_memory_after_every_sentence(run):
    model = Parser(LETTERS, 1)
    for sentence in run["sentences"]:
        model.perceive(list(sentence["text"]), np.array([*map(int, sentence["sizes"])]))
        assert {c.replace(" ", ""): w for c, w in model.chunks().items()} == sentence["memory"]


def test_parser_is_its_plain_twin():
    model, sizes = Parser(LETTERS, 4), 1 + (3 * Draws(4).take(len(STREAM))).astype(int)
    model.learn(STREAM)
    twin = plain_parser.hear(STREAM, sizes, model.rule)
    assert model.chunks() == {" ".join(chunk): weight for chunk, weight in twin.items()}


def test_tracx_is_its_plain_twin():
    model, twin = Tracx(LETTERS[:7], 2), Tracx(LETTERS[:7], 2)
    words = np.random.default_rng(0).choice([0, 2, 4], 400)
    words = np.c_[words, words + 1].ravel()
    model.learn([LETTERS[word] for word in words])
    plain_tracx.hear(twin.to_hidden, twin.to_output, words, Draws(2).take(len(words)), *twin.rule)
    np.testing.assert_allclose(model.to_hidden, twin.to_hidden, atol=1e-6)
    assert model.familiarity(["a", "b"]) > -0.4 > model.familiarity(["b", "a"])  # it has chunks
    assert max(abs(_tanh(x) - math.tanh(x)) for x in np.linspace(-30, 30, 2001)) < 1e-10


FORWARD = {"ax": 3, "dy": 3, "gz": 3} | dict.fromkeys(["bx", "cx", "ey", "fy", "hz", "iz"], 1)


@pytest.mark.parametrize(
    ("words", "size", "targets", "foils", "published"),
    [
        (
            dict.fromkeys(["abc", "def", "ghi", "jkl"], 1),
            180,
            "abc def ghi jkl",
            "cde fgh ijk lab",
            (1.41, 1.65),
        ),
        (FORWARD, 1050, "bx cx ey fy hz iz", "xa xd yd yg za zg", (0.49, 1.09)),
        (
            {w[::-1]: n for w, n in FORWARD.items()},
            1050,
            "xb xc ye yf zh zi",
            "ax ay dy dz gx gz",
            (0.71, 1.39),
        ),
    ],
)
def test_tracx_has_about_its_authors_errors(words, size, targets, foils, published):
    """Theirs are means of 25 runs on one stream each, with standard errors of up to 0.08."""
    found = run_study(
        patterns=list(words),
        frequencies=list(words.values()),
        letters=True,
        seeds=25,
        training={
            "epochs": 1,
            "strings_per_epoch": size,
            "order": "no_repeats" if size == 180 else "shuffled",
        },
        learners=["tracx"],
        tests={"t": {"pairs": list(zip(targets.split(), foils.split(), strict=True))}},
        controls=False,
        progress=False,
    ).familiarity
    errors = -found.groupby(found["string"].str.replace(" ", "").isin(foils.split()))[
        "familiarity"
    ].mean()
    assert errors.tolist() == pytest.approx(published, abs=3 * math.hypot(0.08, 0.08))
    assert errors[False] < errors[True]


def test_rescorla_wagner_has_pyndls_weights():
    weights = np.zeros((2, 2))
    learn_events(weights, np.array([[0, 1], [0, NO_CUE], [0, 1]]), np.array([0, 1, 0]), 0.01)
    np.testing.assert_allclose(weights, [[0.019701, 0.0099], [0.019801, -0.0001]], atol=5e-7)
    recorded, model = peer("rescorla_wagner"), RescorlaWagner(LETTERS[:5], 1)
    model.learn(list(recorded["text"]))
    cues = [f"{word}{back}" for back in (1, 2) for word in LETTERS[:5]] + ["background"]
    theirs = [[recorded["weights"][word].get(cue, 0) for word in LETTERS[:5]] for cue in cues]
    np.testing.assert_allclose(model.weights, theirs, atol=1e-12)


def exact_posterior(stretches, alpha, vocabulary):
    """Each segmentation's chance, from the model's story told one unit at a time."""
    joint = {}
    for cuts in itertools.product(
        *(itertools.product((0, 1), repeat=len(s) - 1) for s in stretches)
    ):
        seen, finals, chance = Counter(), Counter(), 1.0
        for text, own in zip(stretches, cuts, strict=True):
            units = "".join(w + " " * cut for w, cut in zip(text, (*own, 0), strict=True)).split()
            for place, unit in enumerate(units, start=1):
                is_final, count = place == len(units), seen.total()
                chance *= (seen[unit] + alpha * (0.5 / vocabulary) ** len(unit)) / (count + alpha)
                chance *= (finals[is_final] + 1) / (count + 2)
                seen[unit] += 1
                finals[is_final] += 1
        joint[tuple(bool(end) for own in cuts for end in (*own, 1))] = chance
    return {ends: chance / sum(joint.values()) for ends, chance in joint.items()}


def test_the_segmenter_samples_the_exact_posterior():
    stretches, found = ["abab", "aab"], Counter()
    for seed in range(4000):
        model = Segmenter(["a", "b"], seed, alpha=2, iterations=30, annealing_steps=1)
        for text in stretches:
            model.learn(list(text))
        found[tuple(model.ends().tolist())] += 1

    def fit(alpha):
        exact = exact_posterior(stretches, alpha, 2)
        return stats.chisquare([found[e] for e in exact], [4000 * p for p in exact.values()]).pvalue

    assert fit(2) > 0.001 > fit(4)


@pytest.mark.parametrize("temperature", [1, 10])
def test_the_segmenter_is_its_plain_twin(temperature):
    model = Segmenter(LETTERS, 3, 5, 0.3, iterations=6, annealing_steps=2, temperature=temperature)
    model.learn(STREAM[:21])
    model.learn(STREAM[21:45])
    powers = [0.5 / temperature] * 3 + [1 / temperature] * 3
    random = np.random.Generator(stream(3, Stream.LEARNING))
    twin = plain_segmenter.segment(model.words, model.is_last, 12, 5, 0.3, powers, random)
    assert model.ends().tolist() == twin


def test_the_segmenters_quick_draw_is_the_exact_one():
    random = np.random.default_rng(0)
    odds = np.append(np.exp(random.normal(0, 3, 20_000)), [0, 1e-320, 1e-305, 1e305, np.inf] * 50)
    powers, draws = random.uniform(0.001, 1, len(odds)), random.random(len(odds))
    exact = draws >= 1 / (1 + odds**powers)
    assert list(map(_comes_up, odds, powers, draws)) == exact.tolist()
    assert not _comes_up(1e200, 1.0, 0.0)


def test_the_segmenter_finds_the_words_and_survives_long_units():
    model = Segmenter(LETTERS, 1, iterations=1000)
    model.learn(STREAM)
    assert {unit for unit, _ in model.chunks().most_common(4)} == {
        "a b c",
        "d e f",
        "g h i",
        "j k l",
    }
    words = [f"w{n}" for n in range(400)]
    model = Segmenter(words, 1, iterations=300, p_boundary=0.001)
    model.learn(words)
    assert max(unit.count(" ") for unit in model.chunks()) > 150


@pytest.mark.slow
@pytest.mark.parametrize("run", peer("ppm")["runs"])
def test_ppm_expects_what_its_authors_program_does(run):
    model = Ppm(LETTERS[:5], 1, **run["settings"])
    for text, theirs in zip(peer("ppm")["stretches"], run["expected"], strict=True):
        at_test = model.next_word([])
        np.testing.assert_allclose(model.trace(list(text)), theirs, atol=1e-9)
        assert list(at_test.values()) == pytest.approx(theirs[0], abs=1e-9)
    chances = [model.next_word(list("abc"[:n]))["abc"[n]] for n in range(3)]
    assert model.familiarity(list("abc")) == pytest.approx(math.log(math.prod(chances)))


def test_minerva_by_hand():
    model = Minerva(list("abc"), 1, [[1, 1, 7], [1, 0, 7], [0, 0, 7]], learning_rate=1, context=1)
    for text in ("abb", "a"):
        model.learn(list(text))
    # a = + +, b = + -, c = - -. Against a b, the traces a b, b b and a _ have 4, 2 and 2 of 4.
    assert model.familiarity(list("ab")) == 1 + 1 / 8 + 1 / 8
    assert model.familiarity(list("cb")) == 0 + 1 / 8 - 1 / 8
    # The probe a wakes only the trace a b, and a third of a trace is added for each word.
    assert model.next_word(["a"]) == pytest.approx({"a": 1 / 6, "b": 4 / 6, "c": 1 / 6})


def test_minerva_has_the_mean_intensity_of_a_binomial():
    """With 4 features and L = 0.3, a repeat has similarity Binomial(4, 0.3) / 4."""
    model = Minerva(["a"], 1, learning_rate=0.3, features=4)
    model.learn(["a"] * 20_000)
    exact = stats.binom(4, 0.3).expect(lambda stored: (stored / 4) ** 3)
    assert model.familiarity(["a"]) / 20_000 == pytest.approx(exact, rel=0.05)


def test_chunk_strength_by_hand():
    whole, anchored = (ChunkStrength(list("mtvx"), 1, anchored=flag) for flag in (False, True))
    for text in ("mtv", "mttv", "vxm"):
        whole.learn(list(text))
        anchored.learn(list(text))
    assert whole.familiarity(list("mtvx")) == (2 + 2 + 1 + 1 + 0) / 5  # mt tv vx mtv tvx
    assert anchored.familiarity(list("mtvx")) == (2 + 0 + 1 + 0) / 4  # mt- -vx mtv- -tvx
    assert whole.familiarity(list("vm")) == whole.familiarity(["m"]) == 0  # v | m spans a pause


@pytest.mark.slow
def test_torch_steps_against_the_gradient_through_time(torch):
    model, words = Recurrent(list("abc"), 1, cell="rnn", hidden=4, rate=0.001), [0, 2, 1, 1, 0]
    before = [each.detach().numpy().astype(float) for each in model.parameters]

    def loss(to_hidden, recurrent, bias, second_bias, to_output, output_bias):
        hidden, total = np.zeros(4), 0
        for word, following in itertools.pairwise(words):
            hidden = np.tanh(to_hidden[:, word] + recurrent @ hidden + bias + second_bias)
            net = to_output @ hidden + output_bias
            total += np.log(np.exp(net).sum()) - net[following]
        return total

    model.learn(["abc"[word] for word in words])
    for index, weights in enumerate(model.parameters):  # Adam's first step is the gradient's sign
        for place in np.ndindex(before[index].shape):
            nudged = [each.copy() for each in before]
            nudged[index][place] += 1e-6
            step = weights.detach().numpy()[place] - before[index][place]
            assert step == pytest.approx(-0.001 * np.sign(loss(*nudged) - loss(*before)), abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("cell", ["rnn", "gru", "lstm"])
def test_torch_conforms_and_learns_a_dependency(torch, cell):
    check_learner("torch", cell=cell, hidden=8)
    found = run_study(
        patterns=["a X b", "c X d"],
        slots={"X": "x y z"},
        pause="#",
        seeds=1,
        training={"epochs": 40, "order": "reshuffled"},
        learners={"torch": {"cell": cell}},
        tests={"t": {"position": -1}},
        progress=False,
    )
    assert found.learner_scores["luce"][0] > 80 > found.control_scores["luce"].max()


@pytest.mark.parametrize(
    ("name", "known"),
    [
        ("parser", "e178d84cc654"),
        ("tracx", "01e9589d7f66"),
        ("rescorla_wagner", "d5220beeda33"),
        ("segmenter", "0c8b49f6113a"),
    ],
)
def test_version_1_has_this_result(name, known):
    """A failure here needs a new version."""
    model = catalogue.load(name)(LETTERS, 1)
    model.learn(STREAM[:120])
    state = {key: np.asarray(value).tolist() for key, value in model.state().items()}
    assert (model.version, digest(state)[:12]) == ("1", known)


@pytest.mark.parametrize(
    ("name", "known"),
    [
        ("rules", -5.23472615035),
        ("ppm", -4.14308140226),
        ("minerva", 0.467375),
        ("chunk_strength", 6.8),
        ("composite", -0.038909464653),
    ],
)
def test_version_1_has_this_familiarity(name, known):
    """A failure here needs a new version. The last bits of these may depend on the CPU."""
    model = catalogue.load(name)(LETTERS, 1)
    model.learn(STREAM[:120])
    assert (model.version, model.familiarity(list("abcd"))) == ("1", pytest.approx(known, 1e-9))
