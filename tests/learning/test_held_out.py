"""A round of rules that harms the held-out text is taken back, by both learners.

Each corpus is split as `learn_rules` splits it. The part to learn from then uses one word, and the
held-out part either agrees or keeps the pair's own.
"""

from itertools import product
from pathlib import Path

import pytest

from transect import learn_rules, load_pair
from transect.authoring.learning import corpus
from transect.authoring.learning.corpus import Corpus

BASQUE = Path(__file__).parents[2] / "examples/apertium-eus-eng"


@pytest.fixture(autouse=True)
def hold_out_a_third(monkeypatch):
    """Only a corpus of a thousand sentences is split otherwise."""
    monkeypatch.setattr(corpus, "_HELD_OUT_SHARE", 1 / 3)
    monkeypatch.setattr(corpus, "_FEWEST_HELD_OUT", 1)


@pytest.fixture
def semantic(write):
    nouns = {"boy": "chico", "king": "rey", "dog": "perro", "cat": "gato", "man": "hombre"}
    words = "".join(f"{source} = {target}\n" for source, target in nouns.items())
    order = "%order left subject before * after object right\n"
    levels = "%level transfer\n:nsubj -> >subject\n:dobj -> >object\n"
    write("base/a.rules", f"{order}the = el\nsee = ve\n{words}{levels}")
    sources = [f"The {one} sees the {other}." for one, other in product(nouns, repeat=2)]
    return write("base/pair.toml", 'languages = "eng-spa"\n').parent, sources, " ve ", " mira "


@pytest.fixture
def shallow():
    nouns = ["Katua", "Gizona", "Umea", "Txakurra", "Ikaslea", "Irakaslea", "Autoa", "Liburua"]
    sources = [f"{noun} {rest}." for noun, rest in product(nouns, ["etxean dago", "etxea da"])]
    return BASQUE, sources, " house", " town"


@pytest.mark.parametrize("agrees", [True, False])
@pytest.mark.parametrize("engine", ["semantic", "shallow"])
def test_a_round_stays_only_if_the_held_out_text_bears_it_out(request, tmp_path, engine, agrees):
    pair, sources, own, taught = request.getfixturevalue(engine)
    before = load_pair(pair).translate(sources)
    _, held_out = Corpus.of(zip(sources, before, strict=True), None).split(seed=0)
    pairs = [
        (
            source,
            output.replace(own, taught) if agrees or source not in held_out.sources else output,
        )
        for source, output in zip(sources, before, strict=True)
    ]
    learned = learn_rules(pair, tmp_path / "more", corpora=[pairs])
    after = load_pair(tmp_path / "more").translate(sources)
    assert learned.held_out_segments == len(held_out) > 3
    if agrees:
        assert all(taught in output for output in after)
    else:
        assert (learned.rules, after) == (0, before)
