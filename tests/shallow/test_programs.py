"""Each native stage beside the real program, on small files made for the purpose."""

import random

import pytest

from transect.engine.shallow.tagger.model import TaggerModel
from transect.engine.shallow.tagger.viterbi import Choice, Viterbi


@pytest.mark.parametrize("options", [(), ("-w",), ("-e",)])
def test_analysis(same, dictionary, options):
    compiled = dictionary(
        standard=[
            *[("cat", "cat.n"), ("Cat", "Cat.m"), ("ice", "ice.n"), ("ice cream", "ice cream.n")],
            *[("dog", "dog.n.compound-only-L"), ("dog-", "dog.m.compound-only-L")],
            *[("dog", "dog.v"), ("house", "house.n.compound-R"), ("house", "house.v.compound-R")],
        ],
        postblank=[("l'", "le.m")],
        preblank=[("'s", "'s.m")],
    )
    text = (
        "CAT cAT Cat cat2 ice[\t]cream ice creams l'cat's doghouse Dogdoghouse dog-house \\/ [\n]"
    )
    same(["lt-proc", *options, compiled], text)


def test_spacing_inside_a_long_multiword(same, dictionary):
    compiled = dictionary(standard=[("a b c d", "a b c d.n")])
    same(["lt-proc", compiled], "a[  ]b c d x a b[\t]c d, a[~]b c[\t]d[\t]a b c[  ]d.[\n]")


@pytest.mark.parametrize("weights", [[0], [0, 1, 2]])
def test_order_of_many_analyses(same, dictionary, weights):
    chance = random.Random(1)
    entries = [("a", f"a.t{n}", chance.choice(weights)) for n in range(40)]
    same(["lt-proc", dictionary(standard=entries)], "a [\n]")


def test_bilingual_look_up(same, dictionary):
    compiled = dictionary(
        standard=[("cat.n", "gato.n.m"), ("cat.n", "minino.n"), ("cat.n.m.pl", "x.n"), ("x.n", "")]
    )
    same(["lt-proc", "-b", compiled], "^Cat<n><pl>$ ^CAT<n><m><sg>$ ^cow<n>$ ^*x$ ^x<n>$[\n]")


def test_generation(same, dictionary):
    compiled = dictionary(standard=[("ox.n.pl", "oxen"), ("ox.n.pl", "oxes"), ("a.m", "~a")])
    stream = r"^Ox<n><pl>$ ^A<m>$ ^go<v># out$ ^*x\/y$ ^@y<n>$ ^\@y<n>$ ^<n>$ ^=a<m>$ ^%a$"
    same(["lt-proc", "-g", compiled], stream)


def test_postgeneration(same, dictionary):
    compiled = dictionary(standard=[("~de el ", "del "), ("~a a", "an a"), ("~abc", "X")])
    same(["lt-proc", "-p", compiled], "~De[\t]el gato ~A Apple ~abcd ~de<n> el<zz> a/b ~x.[][\n]")


def test_pretransfer(same):
    stream = "^take<v>+it<prn># out$ ^c<v>+se# en<p><q>$ ^a+b<v>~d<e>$ ^a<b+c>+d$ ^*a+b#c$"
    same(["apertium-pretransfer"], stream)


RULES = """<{level}><section-def-cats><def-cat n="n"><cat-item {item}/></def-cat></section-def-cats>
<section-def-attrs><def-attr n="a"><attr-item tags="n"/><attr-item tags="n.m"/></def-attr>
</section-def-attrs><section-def-vars><def-var n="v" v="x"/></section-def-vars>
<section-def-macros><def-macro n="m" npar="1"><append n="v"><clip pos="1" {side} part="lem"/>
<clip pos="1" {side} part="undefined"/></append></def-macro></section-def-macros>
<section-rules><rule><pattern>{pattern}</pattern><action>
<call-macro n="m"><with-param pos="1"/></call-macro>
<out><lu><get-case-from pos="1"><clip pos="2" {side} part="lem"/></get-case-from>
<clip pos="2" {side} part="a"/></lu><b/><lu><var n="v"/></lu></out>
</action></rule></section-rules></{level}>"""


@pytest.mark.parametrize(
    ("level", "stream"),
    [
        ("transfer", "^Ab<n><m>$[1]^cd<n><m>$ ^e<v>$ ^FG<n><m>$ ^h<n><sg>$^i<n>$[\n]"),
        ("postchunk", "^N<pl>{1^a<n><1>$2^b<n><m>$3}$4^Z<pl>{5^c<n><1><2>$66}$7[\n]"),
    ],
)
def test_rules(same, run, write, tmp_path, level, stream):
    words = level == "transfer"
    text = RULES.format(
        level=level,
        item='tags="n.*"' if words else 'name="n"',
        side='side="tl"' * words,
        pattern='<pattern-item n="n"/>' * (1 + words),
    )
    rules = write("a.xml", text)
    run("apertium-preprocess-transfer", rules, tmp_path / "a.bin")
    same([f"apertium-{level}", *["-n"] * words, rules, tmp_path / "a.bin"], stream)


def test_the_committed_binaries_are_those_of_the_sources(run, tiny_sources, tiny_built, tmp_path):
    for command, source, built in [
        (("lt-comp", "lr"), "eus.dix", "automorf"),
        (("lt-comp", "lr"), "eus-eng.dix", "autobil"),
        (("lt-comp", "rl"), "eng.dix", "autogen"),
        (("lt-comp", "lr"), "post-eng.dix", "autopgen"),
    ]:
        run(*command, tiny_sources / f"apertium-eus-eng.{source}", tmp_path / "new.bin")
        committed = tiny_built / f"eus-eng.{built}.bin"
        assert (tmp_path / "new.bin").read_bytes() == committed.read_bytes()


@pytest.mark.parametrize("seed", range(20))
def test_pruned_viterbi_equals_the_full_search(seed):
    chance, size = random.Random(seed), 40
    levels = [0.0, 0.001, 0.01, 0.1, 0.5]  # few values, so that there are ties
    arriving = [tuple(chance.choices(levels, [1, 9, 9, 3, 1], k=size)) for _ in range(size)]
    run = [
        Choice(tuple(sorted(tags)), {tag: chance.choice(levels[1:]) for tag in tags})
        for tags in (chance.sample(range(size), n) for n in (3, 30, 30, 10, 30, 2, 1))
    ]
    column, back = {0: 1.0}, []
    for choice in run:
        best = {
            tag: max((score * arriving[tag][old] * emission, old) for old, score in column.items())
            for tag, emission in zip(choice.tags, choice.emissions, strict=True)
        }
        column = {tag: score for tag, (score, _) in best.items()}
        back.append(best)
    expected = [run[-1].tags[0]]
    for best in back[:0:-1]:
        expected.insert(0, best[expected[0]][1])
    model = TaggerModel((), {}, [], [], arriving, [], 0, [], {}, [])
    assert Viterbi(model).best_tags(0, run) == expected
