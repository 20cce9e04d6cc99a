import pytest

from tests.rulebase.toy import ToyEngine, full_score, sample_of, zipf_language
from transect.errors import TransectError
from transect.methods.rulebase.api import blame

WORDS = """\
bilingual* I -> wo
bilingual* pans -> panzi
bilingual* friend -> pengyou
bilingual* away -> likai
"""
RULE_A = "transfer* give _ _ to _ -> ba $2 $1 gei $3\n"
RULE_B = "transfer I give away _ to _ -> I dao $2 songdiao $1\n"
RULE_C = "transfer I give away _ to _ . -> I ba $1 song gei $2 .\n"
GIVE_AWAY = ["I give away pans to friend ."], ["wo ba panzi song gei pengyou ."]


def by_line(result):
    return {int(rule.id.split(":")[1]): rule for rule in result.rules}


@pytest.fixture(scope="module")
def planted():
    lines, sources, references = zipf_language(words=60, segments=80)
    rare = next(word for word in ("s59", "s58", "s57") if 1 <= " ".join(sources).count(word) <= 4)
    lines = [
        "bilingual s1 -> wrong",
        f"bilingual {rare} -> wrong",
        "bilingual absent -> nowhere",
        *(line for line in lines if " s5 " not in line),
    ]
    engine = ToyEngine("\n".join(lines))
    return engine, sources, references, blame(engine, sources, references)


def test_a_wrong_entry_is_harmful_and_shadows_the_right_one(planted):
    engine, sources, references, result = planted
    wrong, right = by_line(result)[1], by_line(result)[5]
    assert result.with_verdict("harmful") == [wrong] == [result.rules[0]]
    assert wrong.segments == wrong.hurt == sum("s1" in source.split() for source in sources)
    assert (right.verdict, right.shadowed_by, right.gain) == ("shadowed", (wrong.id,), 0)
    sample = sample_of(sources, references)
    assert result.score == pytest.approx(full_score(engine, sample))
    assert result.score_without_harmful == pytest.approx(full_score(engine, sample, {0}))
    example = wrong.examples[0]
    assert example.source == sources[example.line - 1]
    assert example.with_rule.replace("wrong", "t1") == example.without_rule.replace("wrong", "t1")
    assert example.with_rule != example.without_rule


def test_a_rare_loss_is_listed_apart(planted):
    (rule,) = planted[-1].with_verdict("unproven")
    assert (rule.id, rule.p) == ("toy.rules:2", None)
    assert rule.gain < 0


def test_idle_rules_valuable_rules_and_missing_words(planted):
    _, sources, _, result = planted
    assert by_line(result)[3].verdict == "never fired"
    assert result.with_verdict("helpful")[0].text == "bilingual s0 -> t0"
    (word,) = result.missing_words
    assert (word.word, word.occurrences) == ("s5", " ".join(sources).split().count("s5"))


def test_a_positive_gain_means_better_on_ter_too(planted):
    engine, sources, references, _ = planted
    result = blame(engine, sources, references, metric="ter")
    assert [rule.id for rule in result.with_verdict("harmful")] == ["toy.rules:1"]
    assert result.score_without_harmful < result.score


def test_give_away_hurts_until_the_fuller_rule_is_present():
    result = blame(ToyEngine(RULE_A + RULE_B + RULE_C + WORDS), *GIVE_AWAY)
    (found,) = result.interactions.found
    assert (found.rule, found.remedy) == ("toy.rules:2", "toy.rules:3")
    assert "toy.rules:1" in found.displaces
    stages = found.example
    assert stages.with_neither == "wo ba panzi likai gei pengyou ."
    assert stages.with_rule == "wo dao pengyou songdiao panzi ."
    assert stages.with_both == GIVE_AWAY[1][0]
    assert found.gain_alone < 0 == found.gain_with_remedy < found.gain_of_both

    without_c = blame(ToyEngine(RULE_A + RULE_B + WORDS), *GIVE_AWAY)
    assert by_line(without_c)[2].gain == pytest.approx(found.gain_alone)
    assert not without_c.interactions.found


def test_a_remedy_in_a_later_stage_is_found():
    engine = ToyEngine("transfer a b -> a MARK\npolish MARK -> b c\n")
    (found,) = blame(engine, ["x a b y"], ["x a b c y"]).interactions.found
    assert (found.rule, found.remedy) == ("toy.rules:1", "toy.rules:2")
    assert found.gain_with_remedy > 0


def test_names_and_endings_are_not_words_to_add():
    sources = ["Ann pans Ann", "pans AEB-ek 2018an ek", "Quake pans quake", "quake @zorb", "tweet"]
    result = blame(ToyEngine(WORDS), sources, ["Ann panzi", "x", "x", "x", "tweet"])
    assert [(w.word, w.occurrences) for w in result.missing_words] == [("quake", 3)]
    assert {"Ann", "ek", "tweet", "@zorb"} <= {w.word for w in result.names_and_endings}


def test_kinds_limit_the_rules():
    engine = ToyEngine(RULE_A + WORDS)
    assert [rule.id for rule in blame(engine, *GIVE_AWAY, kinds=["transfer"]).rules] == [
        "toy.rules:1"
    ]
    with pytest.raises(TransectError, match=r"no lexical rules\. Its kinds: bilingual, transfer"):
        blame(engine, *GIVE_AWAY, kinds=["lexical"])


@pytest.mark.parametrize(
    ("sources", "references", "message"),
    [
        (["a", "b"], ["a"], "has 1 line but the source has 2"),
        ("a b", ["a"], "must be a list"),
        (["a"], "a", "must be a list"),
        (["a"], [" "], "reference 1 has no text"),
    ],
)
def test_bad_text_is_refused(sources, references, message):
    with pytest.raises(TransectError, match=message):
        blame(ToyEngine(WORDS), sources, references)


def test_harm_must_survive_the_correction_for_every_rule_tested():
    lines, sources, references = zipf_language(words=30, segments=60)
    sources, references = (
        [f"{text} odd" for text in side[:5]] + side[5:] for side in (sources, references)
    )
    result = blame(ToyEngine("\n".join(["bilingual odd -> wrong", *lines])), sources, references)
    (rule,) = (rule for rule in result.rules if rule.gain < 0)
    assert rule.p < result.false_discovery_rate < rule.q
    assert (rule.verdict, result.document().fixes) == ("unproven", [])


def test_a_rule_that_only_lessens_anothers_harm_is_no_remedy():
    sources = [f"one two three n{n}" for n in range(3)]
    rules = "bilingual one two three -> x two three\nbilingual one two -> y z"
    interactions = blame(ToyEngine(rules), sources, sources).interactions
    assert (interactions.pairs_tried, interactions.found) == (1, ())
