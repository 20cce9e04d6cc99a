"""What a German verb's spelling says of its form."""

import re

from transect.language.syntax import word_set

MODALS = word_set("können müssen sollen wollen dürfen mögen")
_FINITE_FORMS = {
    "sein": ("bin bist ist sind seid sei seien", "war warst waren wäre wärst wären"),
    "haben": ("habe hast hat habt", "hatte hattest hatten hätte hättest hätten"),
    "werden": ("werde wirst wird werdet", "wurde wurdest wurden würde würdest würden"),
    "können": ("kann kannst könnt könne", "konnte konnten könnte könntest könnten"),
    "müssen": ("muss musst müsst müsse", "musste mussten müsste müsstest müssten"),
    "sollen": ("soll sollst sollt solle", "sollte solltest sollten"),
    "wollen": ("will willst wollt wolle", "wollte wolltest wollten"),
    "dürfen": ("darf darfst dürft dürfe", "durfte durften dürfte dürften"),
    "mögen": ("mag magst möge", "mochte mochten möchte möchtest möchten"),
}
AUXILIARY_TENSES = {
    word: tense
    for forms in _FINITE_FORMS.values()
    for tense, words in zip(("Pres", "Past"), forms, strict=True)
    for word in words.split()
}
"""Of the forms that can only be finite."""
AUXILIARY_LEMMAS = {
    word: lemma
    for lemma, forms in _FINITE_FORMS.items()
    for word in (lemma, *" ".join(forms).split())
} | {"gewesen": "sein", "worden": "werden"}
_SUBJUNCTIVE = re.compile(
    r"sei(en)?|(könn|müss|soll|woll|dürf|mög)e|(?!möcht).[äöü].*[rtd]e(n|st)?|wärst"
)
_EITHER_MOOD = word_set("habe werde sollte solltest sollten")

_PARTICLES = (
    "(?:ab|an|auf|aus|bei|bekannt|bereit|dar|durch|ein|entgegen|fern|fest|fort|frei|heim|her|hin|"
    "hoch|los|mit|nach|nieder|sicher|statt|teil|über|um|unter|vor|wahr|weg|weiter|wieder|zu|"
    "zurück|zusammen)"
)
_WITH_GE = re.compile(rf"{_PARTICLES}*ge(?!genüber)(?:\w{{2,}}(?:t|en)|tan)")
_GE_IN_STEM = re.compile(
    rf"{_PARTICLES}*ge(?:bühr|denk|fall|fäll|fährd|hör|lang|ling|lt|nehmig|nieß|nüg|(?<=^ge)rat|rät|rech|"
    r"scheh|schieh|stalt|statt|steh|währ|währleist|winn|wöhn)(?:en|e?t|e?ten)"
)
_WITH_ZU = re.compile(rf"{_PARTICLES}+zu\w{{3,}}n")
_INSEPARABLE = re.compile(
    rf"{_PARTICLES}*(?:be|emp|ent|er|ge|hinter|miss|über|unter|ver|wider|zer)"
)
# Verbs of motion and of change, whose perfect takes `sein`. With others it names a state.
_PERFECT_WITH_SEIN = re.compile(
    r"(?:gangen|kommen|worden|gewesen|blieben|storben|fallen|fahren|flogen|flohen|laufen|stiegen|"
    r"sunken|wachsen|treten|sprungen|schwunden|schienen|standen|schehen|lungen|^geraten|gewichen|"
    r"drungen|troffen|gezogen|gebrochen|flossen|schwommen|schlafen|trunken|schmolzen|schritten|"
    r"passiert|reist|kehrt|folgt|landet|startet|stürzt|rannt|wandert|flüchtet|taucht|wacht|"
    r"scheitert|krankt|langt|rückt|rutscht|klettert|begegnet|explodiert|eskaliert|schrumpft|"
    r"glückt|prallt|eilt|rast|platzt|gestoßen)$"
)
_PASTS_IN_T = ("hielt", "trat", "bat", "tat", "bot", "riet", "stritt", "litt", "schnitt", "galt")


def auxiliary_mood(word: str) -> str | None:
    """None where the form serves both moods."""
    return None if word in _EITHER_MOOD else "Sub" if _SUBJUNCTIVE.fullmatch(word) else "Ind"


def is_participle(word: str) -> bool:
    """Whether its `ge-` leaves no doubt."""
    return word == "worden" or bool(_WITH_GE.fullmatch(word) and not _GE_IN_STEM.fullmatch(word))


def may_be_participle(word: str) -> bool:
    return not word.endswith("n") or is_participle(word) or bool(_INSEPARABLE.match(word))


def may_follow_auxiliary(word: str) -> bool:
    return word.endswith(("n", "t")) and word not in AUXILIARY_TENSES and not holds_zu(word)


def holds_zu(word: str) -> bool:
    return bool(_WITH_ZU.fullmatch(word))


def takes_sein(participle: str) -> bool:
    return bool(_PERFECT_WITH_SEIN.search(participle))


def likely_tense(word: str, lemma: str) -> str:
    if word == lemma or (word.endswith("t") and not word.endswith(_PASTS_IN_T)):
        return "Pres"
    return "Pres" if word.endswith("e") and not word.endswith("te") else "Past"
