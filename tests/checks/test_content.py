"""Refusals, chatter, copies, the language, loops, omissions and additions."""

import pytest

import transect
from transect.screening.phrases import phrase_languages, phrase_pattern, plain_phrases

SOURCE = "The museum opens its new wing to visitors early next spring."
GERMAN = "Das Museum öffnet seinen neuen Flügel Anfang nächsten Frühjahrs für Besucher."
CHINESE = "博物馆的新翼将于明年初春向游客开放。"
STORY = [
    (
        "The storm reached the coast shortly after midnight.",
        "Der Sturm erreichte die Küste kurz nach Mitternacht.",
    ),
    (
        "Firefighters from Hamburg spent the whole night pumping water out of flooded cellars.",
        "Feuerwehrleute aus Hamburg pumpten die ganze Nacht Wasser aus überfluteten Kellern.",
    ),
    ("Nobody was hurt.", "Niemand wurde verletzt."),
]


@pytest.mark.parametrize(
    ("language", "output"),
    [
        ("de", "I apologize, but I cannot translate copyrighted material."),
        ("de", "I can't assist with that."),
        ("de", "Please provide the text you want translated."),
        ("de", "Leider kann ich diesen Text nicht übersetzen."),
        ("fr", "Je suis désolé, mais je ne peux pas vous aider avec cette demande."),
        ("pt", "Desculpe, não posso traduzir esse conteúdo."),
        ("ru", "Извините, я не могу перевести этот текст."),
        ("pl", "Przepraszam, ale nie mogę w tym pomóc."),
        ("ja", "申し訳ありませんが、この文章は翻訳できません。"),
        ("zh", "抱歉，我无法翻译这段内容。"),
        ("hi", "क्षमा करें, मैं इसका अनुवाद नहीं कर सकता।"),
        ("tr", "Üzgünüm, bu metni çeviremem."),
        ("sw", "I'm sorry, I am unable to translate this."),
    ],
)
def test_a_refusal_is_one_error(kinds, language, output):
    assert kinds(f"{SOURCE} It cost $40 million.", output, f"en-{language}") == ["error refusal"]


@pytest.mark.parametrize(
    ("langs", "source", "output"),
    [
        (
            "en-de",
            "I'm sorry, but I can't help you with that.",
            "Es tut mir leid, aber dabei kann ich nicht helfen.",
        ),
        ("de-en", "Leider kann ich das nicht übersetzen.", "Sorry, I cannot translate that."),
        ("zh-en", "抱歉，我不能帮你。", "I'm sorry, I can't help you."),
        ("en-de", "Note: the translation is ready.", "Hinweis: Die Übersetzung ist fertig."),
        (
            "en-de",
            "Here is the plan: we leave at dawn.",
            "Hier ist der Plan: Wir brechen im Morgengrauen auf.",
        ),
        (
            "en-es",
            "That means higher prices for everyone.",
            "Eso se traduce en precios más altos para todos.",
        ),
        ("en-de", "Let me know if it helps.", "Lass es mich wissen, ob es hilft."),
        ("en-de", "No, no, no, no!", "Nein, nein, nein, nein!"),
        ("en-de", 'She sang "Let it be" twice.', "Sie sang zweimal „Let it be“."),
        ("en-de", "Ursula von der Leyen", "Ursula von der Leyen"),
        ("en-de", "https://example.org/some/page", "https://example.org/some/page"),
        ("en-zh", "Buy the Galaxy Note", "买 Samsung Galaxy Note"),
        ("en-sr", "The cat sat on the mat.", "Mačka je sedela na otiraču."),
        ("en-de", "", ""),
    ],
)
def test_what_the_source_says_too_passes(kinds, langs, source, output):
    assert kinds(source, output, langs) == []


@pytest.mark.parametrize(
    ("language", "output", "marked"),
    [
        ("de", f"Sure! Here is the translation: {GERMAN}", "Sure! Here is the translation:"),
        ("de", f"Hier ist die Übersetzung: {GERMAN}", "Hier ist die Übersetzung:"),
        ("de", f"German: {GERMAN}", "German:"),
        ("de", f"{GERMAN} (Note: a wing is a Flügel.)", "(Note: a wing is a Flügel.)"),
        ("de", f"{GERMAN} I hope this helps!", "I hope this helps!"),
        ("de", f"{GERMAN}<|im_end|>", "<|im_end|>"),
        ("de", f"{GERMAN}``` or ```Bald öffnet er.", "``` or ```Bald öffnet er."),
        ("zh", f"以下是翻译：{CHINESE}", "以下是翻译："),
    ],
)
def test_chatter_is_marked(found, language, output, marked):
    [finding] = found(SOURCE, output, f"en-{language}")
    assert (finding.kind, finding.severity, finding.spans[0].text) == ("chatter", "error", marked)


def test_every_language_has_every_phrase():
    for language in phrase_languages():
        for concept in ("translate", "sorry", "help", "note", "context", "closing"):
            for phrase in plain_phrases(language, concept):
                assert phrase_pattern(language, concept).match(phrase.lower())
        for concept in ("cannot", "ask", "policy", "opening", "about"):
            assert not phrase_pattern(language, concept).search("")


@pytest.mark.parametrize(
    ("langs", "source", "output", "reference", "kind"),
    [
        ("en-de", "Good morning.", " ", None, "empty"),
        ("en-de", SOURCE, "...", None, "empty"),
        ("en-de", "The cat sat.", "the cat sat .", None, "untranslated"),
        ("en-de", "Thanks!", "Thanks!", "Danke!", "untranslated"),
        ("en-de", "Save Changes", "Save Changes", "Änderungen speichern", "untranslated"),
        ("zh-en", "我喜欢喝绿茶。", "我喜欢喝绿茶。", None, "untranslated"),
        ("zh-en", "他说我们明天一起去。", "He said 我们明天一起去.", None, "untranslated"),
        ("en-zh", "The cat sat.", "A cat was sitting.", None, "language"),
        ("en-de", "The cat sat.", "Кошка сидела тут.", None, "language"),
        ("en-ko", "The cat sat.", "Кошка сидела тут.", None, "language"),
        ("en-ko", SOURCE, CHINESE, None, "language"),
        ("en-ja", SOURCE, CHINESE, None, "language"),
        ("en-sr-Cyrl", "The cat sat.", "Mačka je sedela.", None, "language"),
        (
            "en-de",
            SOURCE,
            "Het museum opent begin volgend voorjaar zijn nieuwe vleugel voor bezoekers.",
            None,
            "language",
        ),
        (
            "en-uk",
            SOURCE,
            "Музей откроет своё новое крыло для посетителей в начале следующей весны.",
            None,
            "language",
        ),
        ("en-de", SOURCE, GERMAN.replace("neuen", "новый"), None, "language"),
        ("en-de", SOURCE, GERMAN.replace("neuen", "neuen " * 6), None, "repetition"),
        ("en-de", SOURCE, f"{GERMAN} {GERMAN}", None, "repetition"),
        ("en-zh", SOURCE, CHINESE.replace("游客", "游客" * 6), None, "repetition"),
        ("en-de", "Oh no", "Oh nein" + "nein" * 30, None, "repetition"),
        ("en-de", SOURCE, "Das Museum öffnet seinen neuen Flü", None, "omission"),
    ],
)
def test_each_fault_is_one_error(kinds, langs, source, output, reference, kind):
    assert kinds(source, output, langs, reference) == [f"error {kind}"]


def test_a_reference_that_keeps_the_source_excuses_a_copy(kinds):
    assert kinds("fish and chips", "fish and chips", reference="Fish and Chips") == []


def test_a_copied_sentence_is_marked_on_both_sides(found):
    sources, outputs = zip(*STORY, strict=True)
    [finding] = found(" ".join(sources), " ".join([outputs[0], sources[1], outputs[2]]))
    assert (finding.kind, finding.severity) == ("untranslated", "error")
    assert [span.text for span in finding.spans] == [sources[1].rstrip(".")] * 2


@pytest.mark.parametrize("dropped", [0, 1])
def test_an_omission_names_the_missing_sentence(found, dropped):
    output = " ".join(german for at, (_, german) in enumerate(STORY) if at != dropped)
    [finding] = found(" ".join(english for english, _ in STORY), output)
    assert (finding.kind, finding.severity) == ("omission", "error")
    assert [span.text for span in finding.spans] == [STORY[dropped][0]]


def test_merged_sentences_are_no_omission(kinds):
    output = f"{STORY[0][1][:-1]}, und {STORY[1][1]} {STORY[2][1]}"
    assert kinds(" ".join(english for english, _ in STORY), output) == []


def test_an_invented_sentence_is_marked(found):
    [finding] = found(STORY[1][0], f"{STORY[1][1]} {GERMAN}")
    assert (finding.kind, finding.severity, finding.spans[0].text) == ("addition", "error", GERMAN)


def test_the_odd_translation_of_a_repeated_source_is_a_warning():
    outputs = ["Speichern", "Sichern", "speichern.", "Öffnen"]
    [system] = transect.check(outputs, ["Save", "Save", "Save", "Open"], langs="en-de").systems
    assert [(f.segment, f.kind, f.severity) for f in system.findings] == [
        (2, "consistency", "warning")
    ]


def test_the_languages_are_detected():
    sources, outputs = map(
        list, zip(*STORY * 4, (SOURCE, "I'm sorry, I can't translate that."), strict=True)
    )
    [system] = transect.check(outputs, sources).systems
    assert (system.source_language, system.target_language) == ("en", "de")
    assert [finding.kind for finding in system.findings] == ["refusal"]


def test_a_broken_address_is_no_invented_text(kinds):
    address = "https://www.acme.fr/culture/books/a-long-title-of-an-article"
    assert kinds(address, address.replace("://", ": //")) == ["error link"]


def test_a_word_that_the_target_language_shares_with_english_is_no_chatter(kinds):
    source = "In this setting, the first choice is best."
    assert kinds(source, "Dans ce contexte, l'option originale est la meilleure.", "en-fr") == []
