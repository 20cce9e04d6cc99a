"""The grammatical features that Apertium's standard tags stand for."""

from transect.authoring.dictionaries.units import Tags

GENDER, NUMBER, PERSON, TENSE = "gender", "number", "person", "tense"

# The unmarked value comes first.
VALUES = {
    GENDER: ("m", "mf", "mfn", "ut", "un", "ma", "mi", "mp", "nt", "f", "GD"),
    NUMBER: ("sg", "sp", "pl", "du", "ND"),
    PERSON: ("p3", "p1", "p2", "PD"),
    TENSE: (
        *("inf", "pres", "pri", "prs", "past", "pret", "ifi", "pii", "pis", "aor", "pmp"),
        *("fut", "fti", "fts", "cni", "imp", "pp", "ger", "pprs", "subs", "infps"),
    ),
}
FEATURE = {tag: feature for feature, values in VALUES.items() for tag in values}
PLACEHOLDERS = frozenset(("GD", "ND", "PD"))
"""Values that a dictionary leaves for the transfer rules to determine."""

PARTS_OF_SPEECH = {
    "n": ("noun",),
    "np": ("name", "propn"),
    "vblex": ("v", "vb", "verb"),
    "adj": ("adjective",),
    "adv": ("adverb",),
    "pr": ("prep", "preposition"),
    "post": ("postposition",),
    "prn": ("pron", "pronoun"),
    "det": ("determiner",),
    "num": ("numeral",),
    "ij": ("intj", "interjection"),
    "cnjcoo": ("cconj",),
    "cnjsub": ("sconj",),
    **dict.fromkeys(("cnjadv", "vbser", "vbhaver", "vbmod", "vaux", "preadv", "predet"), ()),
    **dict.fromkeys(("rel", "abbr", "part"), ()),
}
"""Each with its names in other word lists."""

_COVERS = {
    "mf": {"m", "f"},
    "ut": {"m", "f", "mf"},
    "un": {"ut", "nt"},
    "mfn": {"m", "f", "nt", "mf"},
    "sp": {"sg", "pl"},
}
_KIN = (
    ("pres", "pri", "prs"),
    ("past", "pret", "ifi", "pii", "aor", "pis", "pmp"),
    ("fut", "fti", "fts"),
    ("ger", "pprs", "subs"),
    ("inf", "infps", "imp"),
)
_TENSE_FAMILY = {tense: family[0] for family in _KIN for tense in family}
_MARKEDNESS = {tag: rank for values in VALUES.values() for rank, tag in enumerate(values)}


def agree(one: str, other: str) -> bool:
    """Whether a word with one tag may be the same word as with the other."""
    if one == other:
        return True
    if one not in FEATURE or FEATURE[one] != FEATURE.get(other):
        return False
    return (
        one in PLACEHOLDERS
        or other in PLACEHOLDERS
        or other in _COVERS.get(one, ())
        or one in _COVERS.get(other, ())
    )


def akin(one: str, other: str) -> bool:
    """Whether one tag may stand in for the other in a language that lacks it."""
    return agree(one, other) or _TENSE_FAMILY.get(one, one) == _TENSE_FAMILY.get(other, other)


def markedness(tags: Tags) -> int:
    """Lowest for the form that a printed dictionary would give."""
    return sum(_MARKEDNESS.get(tag, 0) for tag in tags if tag not in PLACEHOLDERS)


def begins(form: Tags, tags: Tags) -> bool:
    """Whether a form starts with these tags, once transfer has filled in their placeholders."""
    return len(form) >= len(tags) and all(
        tag == value or (tag in PLACEHOLDERS and FEATURE[tag] == FEATURE.get(value))
        for tag, value in zip(tags, form, strict=False)
    )
