import pytest


@pytest.fixture
def numbers(found):
    return lambda *given, **more: [f for f in found(*given, **more) if f.kind == "number"]


@pytest.mark.parametrize(
    ("langs", "source", "output"),
    [
        ("en-de", "It costs $1,200.50.", "Es kostet 1.200,50 $."),
        ("en-fr", "It costs $1,200.50.", "Cela coûte 1\u202f200,5 dollars."),
        ("en-de", "We meet at 3 pm.", "Wir treffen uns um 15:00."),
        ("en-de", "We meet at 3:30 p.m.", "Wir treffen uns um 15.30 Uhr."),
        ("en-de", "We meet at 3 o'clock.", "Wir treffen uns um 15 Uhr."),
        ("en-fr", "We meet at 3:30 pm.", "Rendez-vous à 15h30."),
        ("en-zh", "We meet at 3:30 pm.", "我们下午3点30分见。"),
        ("en-zh", "We meet at 3:30 pm.", "我们下午三点半见。"),
        ("de-en", "Wir treffen uns um 15 Uhr.", "We meet at 3 pm."),
        ("en-zh", "It has 1.2 million users.", "它有120万用户。"),
        ("zh-en", "它有1亿2000万用户。", "It has 120 million users."),
        ("en-ko", "It has 142 million fans.", "팬이 1억 4천 2백만 명이다."),
        ("en-ja", "It has 35,000 fans.", "ファンは３万５０００人だ。"),
        ("en-es", "It cost $1.2bn.", "Costó 1.200 millones de dólares."),
        ("en-es", "I rowed 100k meters.", "Remé 100 mil metros."),
        ("en-es", "It cost $2 billion.", "Costó 2 mil millones de dólares."),
        ("en-hi", "It has 1.2 million users.", "इसके 12 लाख उपयोगकर्ता हैं।"),
        ("en-hi", "It has 1,200,000 users.", "इसके १२,००,००० उपयोगकर्ता हैं।"),
        ("en-ru", "From 5 to 6 million tons", "От 5 до 6 миллионов тонн"),
        ("en-ar", "It has 25 rooms.", "فيه ٢٥ غرفة."),
        ("en-de", "She has twelve cats.", "Sie hat 12 Katzen."),
        ("en-de", "She has 12 cats.", "Sie hat zwölf Katzen."),
        ("en-cs", "A 35-year-old man", "Pětatřicetiletý muž"),
        ("en-pl", "With 20 people", "Z dwudziestoma osobami"),
        ("en-zh", "She has 25 cats.", "她有二十五只猫。"),
        ("en-de", "On March 5, 2024", "Am 05.03.2024"),
        ("en-de", "On 03/05/2024", "Am 5. März 2024"),
        ("en-zh", "On March 5, 2024", "2024年3月5日"),
        ("en-cs", "On June 5 and July 7", "5. června a 7. července"),
        ("en-es", "In the 19th century", "En el siglo XIX"),
        ("en-zh", "In the 1980s", "在20世纪80年代"),
        ("en-de", "Version 1.2.3 is out", "Version 1.2.3 ist da"),
    ],
)
def test_the_same_number_in_another_form_passes(numbers, langs, source, output):
    assert numbers(source, output, langs) == []


@pytest.mark.parametrize(
    ("langs", "source", "output", "marked"),
    [
        ("en-de", "It costs $50.", "Es kostet 15 $.", ["$50", "15 $"]),
        ("en-de", "It costs $50.", "Es kostet 50 €.", ["$50", "50 €"]),
        ("en-de", "It costs $50.", "Es kostet 50 Euro.", ["$50", "50 Euro"]),
        ("en-zh", "It costs £50.", "售价50美元。", ["£50", "50美元"]),
        ("en-de", "It weighs 1.5 kg.", "Es wiegt 15 kg.", ["1.5", "15"]),
        ("en-de", "It weighs 2.5 kg.", "Es wiegt 5,2 kg.", ["2.5", "5,2"]),
        ("en-de", "It has 5,000 parts.", "Es hat 5 Teile.", ["5,000", "5"]),
        ("en-de", "It has 5,000 parts.", "Es hat 5.000.000 Teile.", ["5,000", "5.000.000"]),
        ("en-de", "Some 5 billion live", "Rund 5 Billionen leben", ["5 billion", "5 Billionen"]),
        ("en-de", "It cost $5 million.", "Es kostete 5 $.", ["$5 million", "5 $"]),
        ("en-zh", "It has 1.2 million users.", "它有12万用户。", ["1.2 million", "12万"]),
        ("en-de", "We meet at 3 pm.", "Wir treffen uns um 16:00.", ["3 pm", "16:00"]),
        ("en-de", "We meet at 3:15 pm.", "Wir treffen uns um 15:45.", ["3:15 pm", "15:45"]),
        ("de-en", "Wir treffen uns um 15:00.", "We meet at 3 am", ["15:00", "3 am"]),
        ("en-de", "On March 5, 2024", "Am 5. Mai 2024", ["March", "Mai"]),
        ("en-de", "She has twelve cats.", "Sie hat 13 Katzen.", ["twelve", "13"]),
        ("en-de", "She has 12 cats.", "Sie hat dreizehn Katzen.", ["12", "dreizehn"]),
        ("en-de", "Room 417 is free.", "Das Zimmer ist frei.", ["417"]),
        ("en-de", "It is 5 miles away.", "Es ist 3 Meilen entfernt.", ["5", "3"]),
        ("en-ko", "He won 4 games.", "그는 7경기를 이긴 사람이다.", ["4", "7"]),
    ],
)
def test_a_changed_or_lost_number_is_an_error(numbers, langs, source, output, marked):
    [finding] = numbers(source, output, langs)
    assert finding.severity == "error"
    assert [span.text for span in finding.spans] == marked


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("It is 10 miles away.", "Es ist 15 km entfernt."),
        ("It is 80 degrees today.", "Heute sind es 27 Grad."),
        ("It costs $50.", "Es kostet 46 €."),
        ("It is 100% safe.", "Es ist völlig sicher."),
    ],
)
def test_a_conversion_or_an_idiom_is_a_warning(numbers, source, output):
    assert [finding.severity for finding in numbers(source, output)] == ["warning"]


def test_a_change_that_the_reference_makes_too_is_a_warning(numbers):
    source, output = "She lives on floor 7.", "Sie wohnt im Stock 6."
    assert numbers(source, output, reference="Sie lebt im Stock 6.")[0].severity == "warning"
    assert numbers(source, output, reference="Sie lebt im Stock 7.")[0].severity == "error"
