import hashlib
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from learnability.learners.streams import Stream, permutation, stream
from learnability.sequences.language.foils import FoilMaker

WORDS = [f"w{n}" for n in range(90)]


def every_change_in_order(string, rule, words, place):
    """The first 200 of all changes, each written out. Stored results depend on this order."""
    own = string.split()
    places = [at for at in range(len(own)) if place in (None, at)]
    if rule == "changed":
        changes = [{at: word} for at in places for word in words if word != own[at]]
    else:
        swaps = combinations(range(len(own)), 2)
        changes = [{a: own[b], b: own[a]} for a, b in swaps if a in places and own[a] != own[b]]
    seed = int.from_bytes(hashlib.sha256(string.encode()).digest()[:8])
    order = permutation(stream(seed, Stream.FOILS), len(changes))[:200]
    return [" ".join(changes[n].get(at, word) for at, word in enumerate(own)) for n in order]


@settings(max_examples=200)
@given(
    own=st.lists(st.sampled_from([*WORDS[:4], WORDS[-1], "unheard"]), min_size=1, max_size=30),
    rule=st.sampled_from(["changed", "swapped"]),
    size=st.sampled_from([1, 3, 90]),
    place=st.none() | st.integers(0, 5),
)
def test_foils_are_tried_in_the_order_of_a_shuffle_of_every_change(own, rule, size, place):
    string, tried = " ".join(own), []

    def is_legal(foil):
        tried.append(foil)
        return True

    assert FoilMaker(rule, WORDS[:size], is_legal).foil(string, place) is None
    assert tried == every_change_in_order(string, rule, WORDS[:size], place)
    if tried:
        maker = FoilMaker(rule, WORDS[:size], lambda foil: foil != tried[-1])
        assert maker.foil(string, place) == tried[-1]
