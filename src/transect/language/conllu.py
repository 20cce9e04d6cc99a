"""CoNLL-U, the format of Universal Dependencies, read as a stream."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, NoReturn

import numpy as np

from transect.corpus.text import (
    PathLike,
    display_name,
    normalise,
    open_binary,
    stream_text,
)
from transect.errors import InputError
from transect.language.forest import Forest, Mask, Positions, climb, objects
from transect.language.syntax import ROOT, Tree

_COLUMNS = 10
_ID, _FORM, _FEATURES, _HEAD, _RELATION, _NOTES = 0, 1, 5, 6, 7, 9
_EXCERPT_BYTES = 3_000_000
_LONGEST_SENTENCE = 20_000_000
_MOST_DIGITS = 6
_LONGEST_LINE = 100_000
_NO_NUMBER = -1
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
_NO_SPACE = re.compile(b"SpaceAfter=No")
_WHOLE_SENTENCES = re.compile(rb".*\n[^\S\n]*\n", re.S)
_RANGE_OR_EMPTY_NODE = re.compile(rb"(\d{1,6})([-.])(\d{1,6})")


class Excerpt(NamedTuple):
    """Whole sentences of a file, not yet taken apart, so that another process can do that."""

    name: str
    first_line: int
    data: bytes
    """In UTF-8, and ending in an empty line."""

    def forest(self) -> Forest:
        """A token of several words, such as Spanish `del`, gives its spelling to the first."""
        return _Table(self).forest()


def looks_like_conllu(start: str) -> bool:
    """Whether a file's first lines open a CoNLL-U sentence."""
    lines = (line for line in start.split("\n") if line.strip() and line[0] != "#")
    first = next(lines, "").rstrip().split("\t")
    return len(first) == _COLUMNS and first[0].partition("-")[0] in ("1", "0.1")


def excerpts(texts: Iterable[str], name: str) -> Iterator[Excerpt]:
    """Regroup a file's text so that no sentence is cut."""
    line, size = 1, 0
    held: list[bytes] = []
    for text in map(str.encode, texts):
        held.append(text)
        size += len(text)
        if size >= _EXCERPT_BYTES and (whole := _WHOLE_SENTENCES.match(text)):
            data = b"".join([*held[:-1], whole[0]])
            yield Excerpt(name, line, data)
            line += data.count(b"\n")
            held, size = [text[whole.end() :]], len(text) - whole.end()
        elif size > _LONGEST_SENTENCE:
            cause = f"over {_LONGEST_SENTENCE:,} bytes follow before the next sentence."
            raise InputError(name, f"{cause} An empty line ends each sentence.", line)
    yield Excerpt(name, line, b"".join([*held, b"\n\n"]))


def read_conllu(path: PathLike) -> Iterator[Tree]:
    name = display_name(path)
    with open_binary(path) as stream:
        for excerpt in excerpts(stream_text(stream, name), name):
            yield from excerpt.forest().trees()


class _Table:
    """The rows of an excerpt, as the places where their cells begin and end."""

    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt, self.data = excerpt, excerpt.data
        if (at := self.data.find(b"\r1\t")) >= 0:  # or a comment would swallow every word
            cause = "lines end in a lone CR. Save the file with LF or CRLF line ends."
            self._refuse(self.data.count(b"\n", 0, at), cause)
        self.bytes = np.frombuffer(excerpt.data, dtype=np.uint8)
        breaks = np.flatnonzero(self.bytes - np.uint8(ord("\t")) <= 1)  # tabs and line feeds
        breaks = np.concatenate([[-1], breaks])
        line_breaks = np.flatnonzero(self.bytes[breaks] == ord("\n"))
        starts, ends = breaks[line_breaks[:-1]] + 1, breaks[line_breaks[1:]]
        blank, is_row = starts == ends, self.bytes[starts] != ord("#")
        odd = (np.diff(line_breaks) != _COLUMNS) | (self.bytes[starts] <= ord(" "))
        for line in np.flatnonzero(odd & is_row & ~blank).tolist():
            text = self.data[starts[line] : ends[line]].rstrip()
            blank[line] = not text
            if text and (found := text.count(b"\t") + 1) != _COLUMNS:
                self._refuse(line, f"CoNLL-U has 10 columns between tabs, but this has {found}.")
        self.lines = np.flatnonzero(is_row & ~blank)
        for line in self.lines[(ends - starts)[self.lines] > _LONGEST_LINE][:1]:
            self._refuse(line, f"a word's line may have {_LONGEST_LINE:,} bytes at most.")
        self.blocks = np.cumsum(blank)[self.lines]
        self.edges = breaks[line_breaks[self.lines, None] + np.arange(_COLUMNS + 1)]
        """For each row, the tab or line break before each cell, and the one after the last."""

    def forest(self) -> Forest:
        ids = self._numbers(_ID)
        is_word = ids != _NO_NUMBER
        rows = np.flatnonzero(is_word)
        bounds = np.append(np.flatnonzero(np.diff(self.blocks[rows], prepend=-1)), len(rows))
        sizes = np.diff(bounds)
        firsts = np.repeat(bounds[:-1], sizes)
        expected = np.arange(len(rows)) - firsts + 1
        for at in np.flatnonzero(ids[rows] != expected)[:1]:
            cause = f"word {expected[at]} should come here, not {ids[rows[at]]}."
            self._refuse(self.lines[rows[at]], f"{cause} An empty line ends each sentence.")

        distinct, types = self._distinct(rows, _FORM, _FEATURES)
        no_space = self._lacks_space()
        spaced = ~no_space[rows]
        for row, start, end in self._tokens_of_several_words(ids, is_word):
            _spell_as_one(distinct, types[start:end], self._cell(row, _FORM))
            spaced[start:end] = False
            spaced[end - 1] = not no_space[row]
        cells = normalise(b"\t".join([*distinct, b""]).decode()).split("\t")[:-1]
        forms, lemmas, pos, tags, features = (cells[at::5] for at in range(5))
        if "_" in lemmas:
            pairs = zip(forms, lemmas, strict=True)
            lemmas = [form.lower() if lemma == "_" else lemma for form, lemma in pairs]
        labels, relations = self._distinct(rows, _RELATION, _RELATION)
        heads = self._heads(rows, firsts, np.repeat(sizes, sizes))
        names = list(map(bytes.decode, labels))
        spaces = objects(["", " "])[spaced.astype(np.intp)].tolist()
        return Forest(
            forms, lemmas, pos, tags, features, types, names, relations, heads, spaces, bounds
        )

    def _refuse(self, line: int, cause: str) -> NoReturn:
        raise InputError(self.excerpt.name, cause, self.excerpt.first_line + int(line))

    def _cell(self, row: int, column: int) -> bytes:
        return self.data[self.edges[row, column] + 1 : self.edges[row, column + 1]]

    def _cells(self, rows: Positions, first: int, last: int) -> list[bytes]:
        data, starts, ends = self.data, self.edges[rows, first] + 1, self.edges[rows, last + 1]
        return [data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def _distinct(self, rows: Positions, first: int, last: int) -> tuple[list[bytes], Positions]:
        """The distinct values of some columns together, and each row's place among them.

        Rows are compared by a 64-bit hash, so that only the distinct ones become objects.
        """
        starts = self.edges[rows, first] + 1
        widths = self.edges[rows, last + 1] - starts
        eights = np.ndarray(len(self.data), "<u8", self.data + bytes(8), strides=(1,))
        hashes, going = widths.astype(np.uint64) * _MIXER, np.arange(len(rows))
        for done in range(0, widths.max(initial=0), 8):
            going = going[widths[going] > done]
            piece = eights[starts[going] + done] & _FIRST_BYTES[np.minimum(widths[going] - done, 8)]
            mixed = (hashes[going] ^ piece) * _MIXER
            mixed = (mixed ^ (mixed >> 32)) * _MIXER
            hashes[going] = mixed ^ (mixed >> 29)
        found, places = np.unique(hashes, return_inverse=True)
        samples = np.empty(len(found), dtype=np.intp)
        samples[places] = rows
        return self._cells(samples, first, last), places

    def _numbers(self, column: int) -> Positions:
        starts = self.edges[:, column] + 1
        widths = self.edges[:, column + 1] - starts
        values = np.zeros(len(starts), dtype=np.intp)
        valid = (widths > 0) & (widths <= _MOST_DIGITS)
        for place in range(min(_MOST_DIGITS, widths.max(initial=0))):
            rows = np.flatnonzero(widths > place)
            digits = self.bytes[starts[rows] + place] - np.uint8(ord("0"))
            valid[rows] &= digits < 10
            values[rows] = 10 * values[rows] + digits
        return np.where(valid, values, _NO_NUMBER)

    def _lacks_space(self) -> Mask:
        places = np.array([match.start() for match in _NO_SPACE.finditer(self.data)], dtype=np.intp)
        before, after = np.searchsorted(places, self.edges[:, _NOTES:].T)
        return np.asarray(after > before)

    def _tokens_of_several_words(
        self, ids: Positions, is_word: Mask
    ) -> Iterator[tuple[int, int, int]]:
        """Each one's row and its words' positions. Empty nodes are passed over."""
        rows = np.flatnonzero(~is_word)
        starts, word_ids = np.cumsum(is_word)[rows].tolist(), ids[is_word].tolist()
        for row, cell, start in zip(rows.tolist(), self._cells(rows, 0, 0), starts, strict=True):
            if not (match := _RANGE_OR_EMPTY_NODE.fullmatch(cell)):
                self._refuse(self.lines[row], f"{cell.decode()[:40]!r} is not a word's number.")
            if match[2] == b"-":
                first, last = int(match[1]), int(match[3])
                end = start + last - first + 1
                if not start < end <= len(word_ids) or word_ids[end - 1] != last:
                    self._refuse(self.lines[row], f"words {first} to {last} should follow this.")
                yield row, start, end

    def _heads(self, rows: Positions, firsts: Positions, sizes: Positions) -> Positions:
        numbers = self._numbers(_HEAD)[rows]
        for row in rows[(numbers == _NO_NUMBER) | (numbers > sizes)][:1]:
            written = self._cell(row, _HEAD).decode()[:40]
            cause = f"the head {written!r} is no word of this sentence."
            self._refuse(self.lines[row], f"{cause} The text must be parsed.")
        heads = np.where(numbers == 0, ROOT, firsts + numbers - 1)
        tops = climb(np.where(heads == ROOT, np.arange(len(heads)), heads))
        for row in rows[tops[heads[tops] != ROOT]][:1]:
            self._refuse(self.lines[row], "this word's heads lead in a circle, not to a root.")
        return heads


def _spell_as_one(distinct: list[bytes], types: Positions, token: bytes) -> None:
    """Unless their forms spell the token already, replace the words by ones that do."""
    parts = [distinct[at].partition(b"\t") for at in types.tolist()]
    if b"".join([form for form, _, _ in parts]) != token:
        types[:] = range(len(distinct), len(distinct) + len(parts))
        distinct += (token * (at == 0) + b"\t" + rest for at, (_, _, rest) in enumerate(parts))
