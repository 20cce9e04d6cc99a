"""The built-in pair. Its grammar is tested on model-written sentences."""

from pathlib import Path

import pytest

import transect
from tests.sizes import short_and_long
from transect.corpus.text import read_segments
from transect.engine.semantic.rule_parser import parse_line
from transect.engine.semantic.soundness import faults
from transect.engine.semantic.statements import LEVELS, word_key
from transect.engine.semantic.tokens import LineError

EXAMPLE = Path(__file__).parents[2] / "examples" / "en-zh"
GIVE_AWAY = "I give away my pans to a friend."
RULE_A, RULE_B, RULE_C = (f"30-give-away.rules:{line}" for line in (3, 5, 6))
GRAMMAR = [
    ("I work in a bank.", "我在银行工作。"),
    ("We sat on the bank of the river.", "我们坐在河的岸上。"),
    ("I will catch up with you.", "我会赶上你。"),
    ("I see a group of students.", "我看到一群学生。"),
    ("He caught up with a group of students.", "他赶上了一群学生。"),
    ("Do you want a cup of tea?", "你想要一杯茶吗？"),
    ("Please turn the radio off.", "请关掉收音机。"),
    ("I have two cats and three books.", "我有两只猫和三本书。"),
    ("Do you like tea?", "你喜欢茶吗？"),
    ("What did you buy?", "你买了什么？"),
    ("Where does your sister live?", "你妹妹住在哪里？"),
    ("Do you want tea or coffee?", "你想要茶还是咖啡？"),
    ("I don't eat meat.", "我不吃肉。"),
    ("She didn't come.", "她没来。"),
    ("He has no money.", "他没有钱。"),
    ("Don't open the window.", "不要打开窗户。"),
    ("I bought a car.", "我买了一辆车。"),
    ("I have never seen a whale.", "我从没看到过鲸鱼。"),
    ("They are dancing.", "他们在跳舞。"),
    ("She put the key on the table.", "她把钥匙放在桌子上。"),
    ("He was bitten by a dog.", "他被一只狗咬了。"),
    ("I like the cake that you made.", "我喜欢你做的蛋糕。"),
    ("Tom's horse is bigger than mine.", "汤姆的马比我的大。"),
    ("She is as tall as her mother.", "她和她母亲一样高。"),
    ("There is a cat in the garden.", "花园里有一只猫。"),
    ("We will study in the library tomorrow.", "我们明天会在图书馆学习。"),
    ("I will stay if it rains.", "如果下雨，我就会待。"),
    ("He was born on May 5, 1990.", "他1990年5月5日出生。"),
    ("They need $2.5 million.", "他们需要250万美元。"),
    ("My son is twelve years old.", "我儿子十二岁。"),
    ("He won three hundred thousand dollars.", "他赢得了30万美元。"),
    ("They sold twenty-five thousand bikes.", "他们卖了2.5万辆自行车。"),
    ("We left on the 21st of May.", "我们在5月21日离开了。"),
    ("My bike was stolen yesterday.", "我的自行车昨天被偷了。"),
    ("There is a bank next to the post office.", "邮局旁边有一家银行。"),
    ("He earned three hundred and forty-two thousand dollars.", "他赚了34.2万美元。"),
    ("A hundred and fifty thousand people live here.", "15万个人住在这里。"),
    ("A hundred thousand people came.", "十万个人来了。"),
    ("Twelve hundred people live here.", "1200个人住在这里。"),
    ("We need between two hundred and three hundred chairs.", "我们需要200到300把椅子。"),
    ("We left on the twenty-first of May.", "我们在5月21日离开了。"),
    ("The 21st century began on January 1st, 2001.", "21世纪在2001年1月1日开始了。"),
    ("The temperature is -5 degrees.", "温度是-5度。"),
    ("Fewer than five people came.", "不到五个人来了。"),
    ("At least five people came.", "至少五个人来了。"),
    ("We waited two and a half years.", "我们等了两年半。"),
    ("It is a quarter to nine.", "现在是九点差一刻。"),
    ("It is ten past six.", "现在是六点十分。"),
    ("I like children under 12.", "我喜欢12岁以下的孩子。"),
    ("Not all birds can fly.", "不是所有鸟都能飞。"),
    ("None of the students passed.", "学生都没通过。"),
    ("I no longer smoke.", "我不再抽烟。"),
    ("I bought apples, not oranges.", "我买了苹果，而不是橙子。"),
    ("I will not go unless you come.", "除非你来，否则我不会去。"),
    ("DO NOT TOUCH THE RED BUTTON!", "不要碰红按钮！"),
    ("I have no idea why he didn't come.", "我不知道他为什么没来。"),
    ("Tom is less tall than Mary.", "汤姆没有玛丽那么高。"),
    ("He has more books than I do.", "他比我有更多书。"),
    ("He ran faster.", "他跑得更快。"),
    ("There is a cat under the table.", "桌子下有一只猫。"),
    ("There is a park behind the school.", "学校后面有一个公园。"),
    ("I gave my old books away to a neighbour.", "我把我的旧书送给一个邻居。"),
    ("I like neither tea nor coffee.", "我不喜欢茶和咖啡。"),
    ("We talked to neither Tom nor Mary.", "我们没跟汤姆和玛丽说话。"),
    ("Neither Tom nor Mary is happy.", "汤姆和玛丽都不高兴。"),
    ("Neither answer is right.", "两个答案都不是对的。"),
    ("Neither of them came.", "他们都没来。"),
    ("I saw no one.", "我谁都没见。"),
    ("I went nowhere.", "我哪里都没去。"),
    ("Not many people came.", "没有很多人来了。"),
    ("I haven't been to Paris.", "我没去过巴黎。"),
    ("She put the books into the box.", "她把书放进盒子里了。"),
    ("That bag is mine.", "那个包是我的。"),
    ("He is not only smart but also kind.", "他不仅聪明而且友善。"),
    ("He is over forty.", "他超过四十岁。"),
    ("Half a million people came.", "五十万个人来了。"),
    ("I waited less than an hour.", "我等了不到一个小时。"),
    ("We left at 9 a.m. on Sunday.", "我们周日上午9点离开了。"),
    ("How long have you lived here?", "你在这里住了多久？"),
    ("If I were you, I would see a doctor.", "如果我是你，我就会看医生。"),
    ("If she calls, I will ask Tom.", "如果她打电话，我就会问汤姆。"),
    ("Turn left.", "向左转。"),
    ("Remove batteries.", "取出电池。"),
    ("Drink water.", "喝水。"),
    ("Close door.", "关上门。"),
    ("Lie still.", "躺着别动。"),
    ("We need olive oil.", "我们需要橄榄油。"),
    ("Something is wrong with the brakes.", "刹车出了问题。"),
    ("How much does this jacket cost?", "这件夹克要多少钱？"),
    ("Is anyone sitting here?", "有人坐在这里吗？"),
    ("It's raining, so take an umbrella.", "在下雨，所以带一把伞。"),
    ("My phone is broken, so I need a new one.", "我的手机坏了，所以我需要一个新的。"),
    ("She put on her coat and went out.", "她穿上了大衣，出去了。"),
    ("Be careful, the floor is wet.", "小心，地板很湿。"),
    ("Please turn left at the next corner.", "请在下一个街角向左转。"),
    ("I usually get up at half past six.", "我通常六点半起床。"),
    ("Don't forget to lock the door when you leave.", "离开的时候，别忘了锁门。"),
    ("I'm not interested in politics.", "我对政治不感兴趣。"),
    ("I was too tired to cook, so I ordered a pizza.", "我太累了，不能做饭，所以我点了一个比萨。"),
    ("He speaks too fast for me to understand.", "他说得太快，我听不懂。"),
    ("The food here is much better than I expected.", "这里的食物比我预想的好得多。"),
    ("Tom is not as old as you.", "汤姆没有你那么大。"),
    ("My sister is three years younger than me.", "我妹妹比我小三岁。"),
    ("The days are getting longer and longer.", "天越来越长了。"),
    ("Please speak more slowly.", "请说得慢一点。"),
    ("You should drink more water.", "你应该多喝水。"),
    ("Can you send me the report by Friday?", "你能在周五之前把报告发给我吗？"),
    ("Put the milk back in the fridge.", "把牛奶放回冰箱里。"),
    ("Could you pass me the butter?", "你能把黄油递给我吗？"),
    ("Would you like some more rice?", "你要再来点米饭吗？"),
    ("Is it okay if I sit here?", "我坐在这里，可以吗？"),
    ("What's wrong with you?", "你怎么了？"),
    ("How often do you go to the gym?", "你多久去一次健身房？"),
    ("How far is it from here to the airport?", "从这里到机场有多远？"),
    ("How many days are you staying?", "你要待几天？"),
    ("It took us an hour to get through customs.", "我们过海关花了一个小时。"),
    ("It's nice to meet you.", "很高兴认识你。"),
    ("I can't hear you very well.", "我听不清你。"),
    ("I can't open this jar.", "我打不开这个罐子。"),
    ("My computer won't start.", "我的电脑启动不了。"),
    ("She doesn't know how to swim.", "她不会游泳。"),
    ("I haven't seen him for a long time.", "我很久没见他了。"),
    ("He hasn't been to the gym for months.", "他好几个月没去健身房了。"),
    ("My flight was delayed by three hours.", "我的航班延误了三个小时。"),
    ("The bridge was built a hundred years ago.", "桥是一百年前建造的。"),
    ("I had my wallet stolen.", "我的钱包被偷了。"),
    ("The bridge is being repaired.", "桥正在修理。"),
    ("We don't have any bread left.", "我们没有面包了。"),
    ("Even the teacher could not solve the problem.", "连老师都不能解决这个问题。"),
    ("Only Anna saw the fox.", "只有安娜看到了狐狸。"),
    ("As long as it is dry, we will play.", "只要很干，我们就会玩。"),
    ("But for the fog, we would have landed.", "要不是雾，我们会降落。"),
    ("I would rather walk than wait for the bus.", "我宁愿走路，也不愿等公交车。"),
    ("It was the first time I had seen snow.", "这是我第一次看到雪。"),
    ("Florence is the most beautiful city in Italy.", "佛罗伦萨是意大利最美丽的城市。"),
    ("Do you have a table for four?", "你有四个人的桌子吗？"),
    ("I took the wrong bus.", "我坐错了公交车。"),
    ("He knows a lot of people.", "他认识很多人。"),
    ("The bus stops right in front of my house.", "公交车就在我家前面停下来。"),
    ("Shut the gate, will you?", "关上大门，好吗？"),
    ("We overslept.", "我们睡过头了。"),
    ("Prices will rise again next year, the minister said.", "部长表示，价格明年会再上涨。"),
    ('He lives in the "old town" with his parents.', "他和他父母一起住在“老城区”。"),
    ("Where is the nearest pharmacy?", "最近的药店在哪里？"),
    ("How much does it cost to send this parcel to Canada?", "把这个包裹寄到加拿大要多少钱？"),
    ("The music was so loud that I couldn't sleep.", "音乐吵得我睡不着。"),
    ("I had my hair cut yesterday.", "我昨天理发了。"),
    ("I need to get my phone fixed.", "我需要把我的手机修一下。"),
    ("She asked me whether I had seen her keys.", "她问我是否看到了她的钥匙。"),
    ("He has been learning Japanese for three years.", "他已经学了三年日语了。"),
    ("He drank two large mugs of coffee.", "他喝了两大杯咖啡。"),
    ("There used to be a cinema on this street.", "以前这条街上有一家电影院。"),
    ("He isn't old enough to drive.", "他不够大，不能开车。"),
    ("Take an umbrella in case it rains.", "带一把伞，以防下雨。"),
    ("Half of the students failed the test.", "一半的学生考试没通过。"),
    ("I have less free time than before.", "我的空闲时间比以前少。"),
    ("Don't leave until I come back.", "等我回来，再离开。"),
    ("Do you want to walk or take a taxi?", "你想走路还是坐出租车？"),
    ("Two tickets to London, please.", "请给我两张去伦敦的票。"),
    ("So do I.", "我也是。"),
    ("I heard someone knocking at the door.", "我听到有人在敲门。"),
    ("I can't decide which dress to buy.", "我决定不了买哪条连衣裙。"),
    ("Who do you think I am?", "你觉得我是谁？"),
    ("You hate Tom, don't you?", "你讨厌汤姆，不是吗？"),
    ("He drinks three cups of coffee a day.", "他每天喝三杯咖啡。"),
    ("I've had this car for ten years.", "这辆车我已经有十年了。"),
    ("He has never been on a plane.", "他从没坐过飞机。"),
    ("I can't sleep with the light on.", "我开着灯睡不着。"),
    ("This is where I grew up.", "这就是我长大的地方。"),
    ("He didn't go to work because he had a fever.", "他没去上班，因为他发烧了。"),
    ("My brother is good at playing chess.", "我哥哥擅长下国际象棋。"),
    ("I've never driven on the left.", "我从没在左边开过车。"),
    (
        "He didn't want to go to the party, so he stayed at home and read.",
        "他不想去参加派对，所以他待在家里，看书。",
    ),
    ("Keep it in a safe place.", "把它放在安全的地方。"),
    ("Give me a call when you're ready.", "准备好的时候，给我打电话。"),
    ("I don't care if you trust me or not.", "我不在乎你是否相信我。"),
]


@pytest.mark.parametrize(("source", "translation"), GRAMMAR)
def test_grammar(chinese, source, translation):
    assert chinese.translate([source]) == [translation]


@pytest.mark.parametrize(
    ("without", "translation"),
    [
        ({RULE_B, RULE_C}, "我把我的盘子离开给一位朋友。"),
        ({RULE_C}, "我到一位朋友送掉我的盘子。"),
        (set(), "我把我的盘子送给一位朋友。"),
    ],
)
def test_the_papers_three_stages(chinese, without, translation):
    off = {number for number, rule in enumerate(chinese.rules) if rule.id in without}
    assert chinese.translate([GIVE_AWAY], off) == [translation]


def test_a_heavy_relative_clause_follows_its_sentence(chinese):
    source = "The company bought a factory in Ohio, which makes parts and employs 300 people."
    (output,) = chinese.translate([source])
    assert output.index("购买") < output.index("工厂，") < output.index("300")


def test_a_group_stays_a_classifier_in_a_long_sentence(chinese):
    source = "A group of students from the local school visited the museum in the city on Monday."
    assert "一群学生" in chinese.translate([source])[0]


def test_blame_names_the_papers_interaction(chinese):
    blame = transect.blame(chinese, [GIVE_AWAY], ["我把我的盘子送给一位朋友。"])
    found = {(each.rule, each.remedy): each for each in blame.interactions.found}
    assert RULE_A in found[RULE_B, RULE_C].displaces
    assert found[RULE_B, RULE_C].gain_alone < 0 < found[RULE_B, RULE_C].gain_of_both


def test_growth_adds_over_ten_thousand_rules_and_takes_the_papers_levels(chinese):
    texts = [read_segments(EXAMPLE / name) for name in ("source.en", "reference.zh")]
    whole = transect.growth(chinese, *texts)
    assert whole.experiment.order == "frequency"
    assert whole.experiment.advanced_rules > 10_000
    assert len(whole.points) == 85
    assert whole.points[-1].score > whole.points[0].score
    for level in LEVELS:
        of_level = [rule for rule in chinese.rules if rule.stage == level]
        expected = sum(not rule.basic for rule in of_level) or len(of_level)
        result = transect.growth(chinese, *texts, order="random", kinds=level, steps=4)
        assert result.experiment.advanced_rules == expected


def test_the_pair_is_sound_and_filed_as_its_lines_parse(chinese):
    """Loading takes both on trust."""
    base = chinese.translator.base
    assert list(faults(base, range(len(base.sources)))) == []
    for number, source in enumerate(base.sources):
        words = base.statement(number).pattern.words
        if source.line.kind == "entry":
            assert [source.line.key] == [word_key(word) for word in words]
        else:
            assert source.line.words == words


def test_the_pair_loads_without_parsing_most_of_its_rules():
    parse_line.cache_clear()
    transect.load_pair("eng-zho")
    assert parse_line.cache_info().misses < 2000


def test_a_corrected_part_of_speech_yields_to_the_glossary(write):
    glossary = write("terms.csv", ["source,target", "remove,卸下"])
    pair = transect.load_pair("eng-zho", glossary=glossary)
    assert pair.translate(["Remove batteries."]) == ["卸下电池。"]
    with pytest.raises(LineError, match="read-as takes a part of speech"):
        parse_line("turn (~<) -> read-as=verb")


def test_about_as_many_rules_are_basic_as_in_the_paper_and_none_twice(chinese):
    assert 3000 <= sum(rule.basic for rule in chinese.rules) <= 4000
    assert [rule.id for rule in chinese.rules if "-" in rule.key] == []


@short_and_long("step, least", (4, 34), (1, 38))
def test_quality_on_text_that_no_rule_was_written_from(chinese, data, step, least):
    from sacrebleu import corpus_bleu

    rows = [line.split("\t") for line in read_segments(data / "tatoeba-eng-zho/dev.tsv")[::step]]
    outputs = chinese.translate([row[0] for row in rows])
    assert corpus_bleu(outputs, [[row[1] for row in rows]], tokenize="zh").score > least
