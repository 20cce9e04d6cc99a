"""How alike two words are spelt."""

import unicodedata
from difflib import SequenceMatcher

_LIKENESS_OF_COGNATES = 0.75
_LETTERS_MORE = 2
_LETTERS_BEGUN_ALIKE = 2


def likeness(word: str, other: str) -> float:
    """From 0 to 1, whatever their capitals and accents."""
    return SequenceMatcher(None, _plain(word), _plain(other), autojunk=False).ratio()


def are_cognates(word: str, other: str) -> bool:
    """Not where one has a further affix, as "reconnecter" has beside "connectar"."""
    starts = {_plain(each)[:_LETTERS_BEGUN_ALIKE] for each in (word, other)}
    is_as_long = abs(len(word) - len(other)) <= _LETTERS_MORE
    return len(starts) == 1 and is_as_long and likeness(word, other) >= _LIKENESS_OF_COGNATES


def _plain(word: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", word.lower())))
