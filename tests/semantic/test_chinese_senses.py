"""eng-zho chooses a word's sense by its context."""

import pytest


@pytest.mark.parametrize(
    ("source", "wanted", "unwanted"),
    [
        ("The atmosphere of the planet is thin.", "大气", "气氛"),
        ("The atmosphere at the party was friendly.", "气氛", "大气"),
        ("She speaks French and has a strong accent.", "口音", "强壮"),
        ("He fried the onion in oil.", "油", "石油"),
        ("The company acquired a rival firm.", "收购", "习得"),
        ("They executed the prisoner.", "处决", "执行"),
        ("The computer crashed.", "崩溃", "坠毁"),
        ("The ice is thin.", "薄", "瘦"),
        ("Her father is tall and thin.", "瘦", "薄"),
        ("We need a heart transplant.", "心脏移植", "一个"),
        ("He lived in the twentieth century.", "二十世纪", "twentieth"),
    ],
)
def test_the_context_chooses_the_sense(chinese, source, wanted, unwanted):
    (output,) = chinese.translate([source])
    assert wanted in output and unwanted not in output


@pytest.mark.parametrize(
    ("source", "unwanted"),
    [
        ("He forgot to turn off the light.", "转向"),  # an infinitive's `to` is no preposition
        ("She wants to apply.", "适用"),
        ("The deal with Canada is good.", "处理"),  # a noun takes no verb's frame
        ("His dream was big.", "做梦"),
        ("The bill was passed by the senate.", "经过"),  # an agent's `by` is no particle
        ("After an hour we left.", "下班"),  # an idiom's noun is bare
        ("She always speaks in a low voice.", "里"),
    ],
)
def test_an_idiom_does_not_match_its_words_in_another_use(chinese, source, unwanted):
    (output,) = chinese.translate([source])
    assert unwanted not in output and not any("a" <= letter <= "z" for letter in output)


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("He fell asleep on the train.", "在火车上睡着"),  # no `fall on`
        ("He carried the box on his shoulders.", "肩"),  # no `carry on`
        ("She gave up her seat on the train.", "让座"),  # no `give up on`
        ("The key fell out of her pocket.", "从她的口袋里"),  # no `out of pocket`
        ("We got on the bus.", "上了公交车"),  # 了 precedes the object of a dropped preposition
        ("She is very pleased with the plan.", "很满意"),
        ("He had a shower.", "洗了澡"),  # `have` as an action is no state
        ("The children are singing.", "唱"),  # the parser's lemma is "singe"
        ("I need a tissue.", "纸巾"),
        ("This mattress is too hard.", "硬"),
    ],
)
def test_everyday_words_and_frames(chinese, source, wanted):
    (output,) = chinese.translate([source])
    assert wanted in output
