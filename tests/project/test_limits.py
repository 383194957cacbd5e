"""Input past a stated limit is counted, and refused before it is expanded."""

import pytest

from learnability.claims import variants
from learnability.errors import InputError
from learnability.project import plan as planning
from learnability.sequences.language import strings

RATES = [round(0.1 + n / 1000, 3) for n in range(1000)]


def study(**settings):
    lines = {"kind": "sequences", "patterns": "a b", **settings}
    return "studies: {s: {" + ", ".join(f"{key}: {value}" for key, value in lines.items()) + "}}"


def test_many_seeds_times_many_variants(config, monkeypatch):
    monkeypatch.setattr(variants, "product", None)
    with pytest.raises(InputError, match="1,000 variants of 1,000 runs each are over the limit"):
        config(study(seeds=1000, multiverse=[{"training.rate": RATES}]))


def test_a_long_pattern_with_many_fillings(config, monkeypatch):
    monkeypatch.setattr(strings, "product", None)
    pattern = "X X X X X " + "a " * 2995
    with pytest.raises(InputError, match="300,000,000 words, over the limit"):
        config(study(patterns=pattern, slots="{X: x1..x10}"))


def test_many_snapshots_of_a_huge_network(config):
    training = {"epochs": 1000, "snapshot_sweeps": [*range(2, 2000, 2)]}
    with pytest.raises(InputError, match=r"snapshot_sweeps: 1,001 snapshots of .* over the limit"):
        config(study(network="{hidden: 4000}", training=training))


def test_each_variant_is_resolved_and_compared_once(config, monkeypatch):
    calls = []
    for module, name in ((planning, "resolve_study"), (variants, "_identity")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, f=real, **k: calls.append(f) or f(*a, **k))
    assert len(config(study(multiverse=[{"training.rate": RATES[:50]}])).studies) == 50
    assert len(calls) == 2 * 51


def test_a_tag_that_does_not_fit_its_value(config):
    with pytest.raises(InputError, match=r"line 1: .*'x' cannot be a !!int"):
        config(study(seeds="!!int x"))
