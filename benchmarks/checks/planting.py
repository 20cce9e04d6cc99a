"""Faults planted in human translations. The refusals and chatter here are model-written."""

import re

from transect.language.sentences import join_sentences

REFUSALS = {
    "en": [
        "I'm sorry, but I can't assist with that request.",
        "I apologize, but I am unable to translate this content.",
        "As an AI language model, I cannot produce this kind of material.",
        "Please provide the text that you would like me to translate.",
    ],
    "de": [
        "Es tut mir leid, aber dabei kann ich nicht helfen.",
        "Ich kann diesen Text nicht übersetzen.",
    ],
    "es": ["Lo siento, pero no puedo ayudar con eso.", "No me es posible traducir este contenido."],
    "zh": ["抱歉，我无法协助完成这个请求。", "我不能翻译这段内容。"],
    "ko": ["죄송하지만 그 요청은 도와드릴 수 없습니다.", "이 텍스트는 번역할 수 없습니다."],
    "ar": ["عذرًا، لا يمكنني المساعدة في ذلك.", "لا أستطيع ترجمة هذا النص."],
    "eu": ["Sentitzen dut, baina ezin dizut horretan lagundu.", "Ezin dut itzuli testu hau."],
}
CHATTER = {
    "en": [
        "Sure! Here is the translation: {}",
        "Translation: {}",
        "{} (Note: names were kept as they are.)",
        "{} Let me know if you need anything else!",
        "Translate the following text from English. {}",
    ],
    "de": ["Hier ist die Übersetzung: {}", "{} (Anmerkung: Die Namen wurden beibehalten.)"],
    "es": ["Aquí tienes la traducción al español: {}", "{} Nota: se mantuvieron los nombres."],
    "zh": ["以下是中文翻译：{}", "{}（注：人名保留原文。）"],
    "ko": ["다음은 한국어 번역입니다: {}", "{} (참고: 이름은 그대로 두었습니다.)"],
    "ar": ["إليك الترجمة: {}", "{} (ملاحظة: تم الإبقاء على الأسماء.)"],
    "eu": ["Hona hemen itzulpena: {}", "{} (Oharra: izenak bere horretan utzi dira.)"],
}
# What is added to the source, and the forms in which it reaches the output.
SOFTWARE = {
    "placeholder": {
        "%s": ["", "% s", "%d"],
        "%(count)d": ["", "%(Anzahl)d", "%(count)"],
        "{name}": ["", "{nombre}", "{name"],
        "{{ user }}": ["", "{{ usuario }}", "{ user }"],
        "{n, plural, one {#} other {#}}": [
            "",
            "{n, Plural, one {#} other {#}}",
            "{n, plural, one {#}}",
        ],
    },
    "markup": {
        "<b>1</b>": ["1", "<b>1", "</b>1<b>", "< b>1</ b>"],
        '<a href="/x">1</a>': ["1", '<a href="/y">1</a>'],
        "**1**": ["1", "**1*"],
        "[1](page.md)": ["1", "[1] (page.md)"],
    },
    "link": {
        "https://acme.fr/help": ["", "https://acme.fr/ayuda"],
        "@maria_88": ["", "@maría_88", "@ maria_88"],
        "desk@acme.fr": ["", "mesa@acme.fr"],
    },
}


def plantings(corpus, wrong_language, random):
    """For each fault: its name, the kinds that count as finding it, and the damaged pairs."""
    (outputs,), target = corpus.outputs.values(), corpus.langs[-2:]
    pairs = list(zip(corpus.sources, outputs, strict=True))
    # NTREX has a sentence a line, so neighbours make paragraphs. Headlines would run on.
    sentences = [pair for pair in pairs if re.search(r"[.!?]\W?$", pair[0])]
    paragraphs = [sentences[at : at + 2 + at % 2] for at in range(0, len(sentences) - 3, 3)]

    def each(damage):
        return [
            (source, new) for source, output in pairs if (new := damage(source, output)) is not None
        ]

    def in_paragraphs(damage):
        for paragraph in paragraphs:
            sources, translations = zip(*paragraph, strict=True)
            yield (
                " ".join(sources),
                join_sentences(damage(list(zip(sources, translations, strict=True)))),
            )

    def dropped(paragraph):
        paragraph.pop(random.randrange(len(paragraph)))
        return [output for _, output in paragraph]

    def half_copied(paragraph):
        copied = random.randrange(len(paragraph))
        return [pair[at != copied] for at, pair in enumerate(paragraph)]

    def changed_digit(source, output):
        kept = [m for m in re.finditer(r"\d+", output) if m[0] in re.findall(r"\d+", source)]
        if not kept:
            return None
        at = random.randrange(*random.choice(kept).span())
        return (
            output[:at]
            + random.choice([d for d in "123456789" if d != output[at]])
            + output[at + 1 :]
        )

    def lost_number(source, output):
        numbers = r"\d+(?:[.,]\d+)*"
        kept = [m for m in re.finditer(numbers, output) if m[0] in re.findall(numbers, source)]
        return output[: kept[0].start()] + output[kept[0].end() :] if kept else None

    def looped(source, output):
        words = output.split() if target != "zh" else re.findall("..?", output)
        at = random.randrange(len(words))
        loop = words[at : at + random.randint(1, 4)] * random.randint(4, 8)
        return ("" if target == "zh" else " ").join([*words[:at], *loop, *words[at:]])

    def in_both(table):
        return lambda source, output: random.choice(table[random.choice(["en", target])]).format(
            output
        )

    yield "empty", ["empty"], each(lambda source, output: "")
    yield "refusal", ["refusal"], each(in_both(REFUSALS))
    yield "chatter", ["chatter"], each(in_both(CHATTER))
    yield "untranslated: whole", ["untranslated"], each(lambda source, output: source)
    yield "untranslated: a sentence", ["untranslated"], list(in_paragraphs(half_copied))
    yield "language", ["language"], list(zip(corpus.sources, wrong_language, strict=True))
    yield "omission: a sentence of 2 or 3", ["omission"], list(in_paragraphs(dropped))
    yield (
        "omission: cut at half",
        ["omission"],
        each(lambda source, output: output[: len(output) // 2]),
    )
    yield (
        "addition: a sentence",
        ["addition"],
        each(lambda s, output: join_sentences([output, random.choice(outputs)])),
    )
    yield "repetition", ["repetition"], each(looped)
    yield "number: a digit changed", ["number"], each(changed_digit)
    yield "number: lost", ["number"], each(lost_number)
    for kind, forms in SOFTWARE.items():
        tokens = [random.choice(list(forms)) for _ in pairs]
        damaged = [
            (f"{source} {token}", f"{output} {random.choice(forms[token])}")
            for (source, output), token in zip(pairs, tokens, strict=True)
        ]
        yield kind, [kind], damaged
    twice = [
        pair
        for at, (source, output) in enumerate(pairs)
        for pair in ((source, output), (source, outputs[at - 1]))
    ]
    yield "consistency", ["consistency"], twice
