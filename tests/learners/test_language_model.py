"""The pretrained model, against the library's own reading of the whole text in one pass."""

import importlib.util
import json
import re

import numpy as np
import pytest
from projects import unavailable
from scipy.special import log_softmax

from learnability import InputError, check_learner, run_study
from learnability.learners import language_model
from learnability.learners.language_model import LanguageModel, load
from learnability.sequences.training import LearnerTraining

pytestmark = pytest.mark.slow
WEIGHTS = "distilbert/distilgpt2"
WORDS = list("abcd")
STUDY = {
    "patterns": ["a b c", "d e f", "g h i"],
    "seeds": 2,
    "training": {"epochs": 1, "strings_per_epoch": 30, "order": "no_repeats"},
    "tests": {"t": {"foils": "swapped"}},
    "controls": False,
    "progress": False,
}


@pytest.fixture(autouse=True)
def installed():
    if not (importlib.util.find_spec("transformers") and importlib.util.find_spec("torch")):
        unavailable("transformers or PyTorch is not installed")


def in_one_pass(model, text):
    """The logits before each sign of the text, and after the last. '#' is the pause."""
    import torch

    pretrained, tokens = load(WEIGHTS, "main"), model.tokens()
    row = [pretrained.start_token, *(int(tokens["abcd#".index(sign)]) for sign in text)]
    with torch.no_grad():
        return pretrained.network(torch.tensor([row])).logits[0].numpy()[:, tokens]


def test_batches_give_what_one_pass_does_and_lose_the_oldest_words():
    model = LanguageModel(WORDS, 1, WEIGHTS, context=32)
    for stretch in ["abc", "dab"] * 5:
        model.learn(list(stretch))
    strings = ["abc", "acb", "dd"]
    model.preview([list(string) for string in strings])
    for string in strings:
        logs = log_softmax(in_one_pass(model, ("abc#dab#" * 5)[-27:] + string), axis=1)[27:]
        expected = sum(row["abcd#".index(s)] for row, s in zip(logs, string + "#", strict=True))
        assert model.familiarity(list(string)) == pytest.approx(expected, abs=1e-3)
    assert set(model.tokens()).isdisjoint(LanguageModel(WORDS, 2, WEIGHTS).tokens())


def test_a_trace_drops_half_of_a_full_context(monkeypatch):
    monkeypatch.setattr(language_model, "TRACED_AT_ONCE", 7)
    model, text = LanguageModel(WORDS, 1, WEIGHTS, context=16), "abdcc#dabbcadacbbadcab"
    rows = np.vstack([model.trace(list(stretch)) for stretch in text.split("#")])
    logits = np.vstack([in_one_pass(model, text[:15]), in_one_pass(model, text[8:-1])[8:]])
    expected = log_softmax(np.delete(logits, 5, axis=0)[:, :4], axis=1)
    np.testing.assert_allclose(np.log(rows), expected, atol=1e-3)


def test_it_conforms_with_a_tiny_model_from_a_folder(tmp_path):
    import tokenizers
    import transformers

    words = ["<s>", *(f"Ġwo{letter}" for letter in "abcdefghijklmnop")]
    model = tokenizers.models.WordLevel({word: n for n, word in enumerate(words)}, "<s>")
    tokenizer = tokenizers.Tokenizer(model)
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<s>"
    ).save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = transformers.LlamaConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)
    transformers.set_seed(1)
    transformers.LlamaForCausalLM(config).save_pretrained(tmp_path)
    check_learner("language_model", weights=str(tmp_path), context=40)


def test_it_finds_words_and_records_its_revision(monkeypatch):
    recorded, result = [], LearnerTraining.result

    def recording(training):
        recorded.append(json.loads(training.attributes["provenance"]))
        return result(training)

    monkeypatch.setattr(LearnerTraining, "result", recording)
    found = run_study(**STUDY, learners={"language_model": {"weights": WEIGHTS}})
    assert found.learner_scores["percent"].min() > 75
    assert re.fullmatch("[0-9a-f]{40}", recorded[0]["revision"])
    with pytest.raises(InputError, match="'no/such/folder' is no folder"):
        run_study(**STUDY, learners={"language_model": {"weights": "no/such/folder"}})
