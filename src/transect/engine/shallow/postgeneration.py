"""Postgeneration: contractions and other changes where words meet."""

import re
from os.path import commonprefix
from typing import cast

from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import (
    SUPERBLANK,
    Stream,
    escape,
    split_at_spaces,
    unescape,
    write_stream,
)
from transect.engine.shallow.transducer import DEAD, ENDING, Transducer

Piece = re.Match[str]
"""A word and the gap after it."""

_GAP = rf"(?:\s++|{SUPERBLANK})++"
_WORD_AND_GAP = re.compile(rf"((?:[^\s\\\[]++|\\.)*+)({_GAP}|\Z|[\\\[])", re.S)
_MAY_BE_STRAY = re.compile(r"[{}^$/@<>]")
_STRAY = re.compile(rf"(\\.|{SUPERBLANK})|(<[^>\[]*>)|[{{}}^$/@<>]", re.S)
_TAG = "\ud800"  # no text has it
# A rule that lengthens its match sees its own output again, and could do so for ever.
_MOST_REWRITES_PER_CHARACTER = 4
_UNSEEN = "\ud803"  # stands for whatever follows a phrase
_LONGEST_PHRASE = 200


class _ReadsOnError(Exception):
    """An entry may match text that follows the phrase."""


class Postgenerator:
    def __init__(self, transducer: Transducer, *, keep_marks: bool = False) -> None:
        """With `keep_marks`, each `~` that no entry reads stays, for a later stage."""
        self._dropped = "" if keep_marks else "~"
        self._transducer = transducer
        self._alphabet = transducer.automaton.alphabet
        self._tags = set(getattr(transducer.automaton, "tags", ()))
        first = {symbol for symbol in transducer.first_symbols() if len(symbol) == 1}
        first |= {"~", *(symbol.upper()[0] for symbol in first)}
        starts = re.escape("".join(sorted(first - {" "})))
        self._may_start = re.compile(f"[{starts}]").search
        self._untouched = re.compile(rf"(?:[^\s\\\[{starts}]*+{_GAP})*+", re.S).match
        self._phrases: Memo[str, str | None] = Memo(self._phrase)

    def __call__(self, stream: Stream) -> Stream:
        text = write_stream(stream)
        if not _MAY_BE_STRAY.search(text):
            return [self._by_phrase(text)]
        # A tag that generation left blocks any match, and stays only if this dictionary has it.
        tags = (tag if tag in self._tags else "" for _, tag in _STRAY.findall(text) if tag)
        first, *others = self._by_phrase(_STRAY.sub(_tame, text)).split(_TAG)
        return [first + "".join(tag + part for tag, part in zip(tags, others, strict=True))]

    def _by_phrase(self, text: str) -> str:
        """Text is cut at the spaces that no entry reads across, and each phrase is done once."""
        if not self._may_start(text):
            return text
        *words, last = split_at_spaces(text)
        phrases = self._phrases
        written, unfinished = [], ""
        for word in words:
            phrase = unfinished + word
            # Long phrases do not recur, and trying each length would take quadratic time.
            done = phrases[phrase] if len(phrase) < _LONGEST_PHRASE else None
            if done is None:
                unfinished = phrase + " "
            else:
                written.append(done)
                unfinished = ""
        written.append(self._contract(unfinished + last))
        return " ".join(written)

    def _phrase(self, phrase: str) -> str | None:
        """None if the result depends on what follows the next space."""
        if not self._may_start(phrase):
            return phrase
        try:
            return self._contract(f"{phrase} {_UNSEEN}").removesuffix(f" {_UNSEEN}")
        except _ReadsOnError:
            return None

    def _contract(self, text: str) -> str:
        written: list[str] = []
        done = 0
        while done < len(text):
            untouched = cast(Piece, self._untouched(text, done))
            written.append(untouched[0])
            piece = _piece_after(untouched)
            if self._may_start(piece[1]):
                piece = self._rewrite(piece, written)
            else:
                written.append(piece[0])
            done = piece.end()
        return "".join(written)

    def _rewrite(self, piece: Piece, written: list[str]) -> Piece:
        """Write a word, and those that its matches reach. Return the last."""
        word = unescape(piece[1])
        gaps = []
        position, rewrites = 0, _MOST_REWRITES_PER_CHARACTER * len(word) + 100
        while rewrites and (found := self._may_start(word, position)):
            position = found.start()
            old, new = self._longest_match(word[position:], piece)
            if not old:
                position += 1
                continue
            end = position + len(old)
            shared = len(commonprefix([old[::-1], new[::-1]]))  # noqa: RUF071 - not paths
            if end > len(word) and old.endswith(" ") and new.endswith(" "):
                old, new = old[:-1], new[:-1]
            while position + len(old) > len(word):
                gaps.append(piece[2])
                piece = _piece_after(piece)
                word += " " + unescape(piece[1])
            word = word[:position] + new + word[position + len(old) :]
            position = max(position + 1, end - shared)
            rewrites -= 1
        first, *others = escape(word.replace(self._dropped, "")).split(" ")
        written.append(first)
        for part in others:
            written += (gaps.pop(0) if gaps else " ", part)
        written += [gap for gap in gaps if gap != " "]
        written.append(piece[2])
        return piece

    def _longest_match(self, text: str, piece: Piece) -> tuple[str, str]:
        """What matches at the start of the text, read on into later words, and its replacement."""
        transducer = self._transducer
        node = transducer.root
        read = length = 0
        while node is not DEAD:
            if read == len(text):
                if not piece[2]:
                    break
                piece = _piece_after(piece)
                text += " " + unescape(piece[1])
            if text[read] == _UNSEEN:
                raise _ReadsOnError
            node = (node.get(text[read]) or transducer.extend(node, text[read]))[0]
            read += 1
            if node[ENDING]:
                length = read
        if not length:
            return "", ""
        old = text[:length]
        letters = [char for char in old if char.isalnum() or char in self._alphabet]
        capital = bool(letters) and letters[0].isupper()
        capitals = capital and len(letters) > 1 and letters[1].isupper()
        return old, unescape(transducer.results(old, capital, capitals)[0])


def _piece_after(before: Piece) -> Piece:
    return cast(Piece, _WORD_AND_GAP.match(before.string, before.end()))


def _tame(found: re.Match[str]) -> str:
    return found[1] or (_TAG if found[2] else f"\\{found[0]}")
