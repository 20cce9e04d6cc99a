"""From a word's analyses to the coarse tags among which the model chooses."""

import re
from typing import cast

from transect.engine.shallow.matching import ANY_CHAR, ANY_TAG, Matcher, Node, Thread
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import symbols
from transect.engine.shallow.tagger.model import TaggerModel

_JOINED_PART = re.compile(r"(?:^|\+)(?:[^\\<+]|\\.|<[^>]*>|<)*", re.S)


class CoarsePatterns:
    """The automaton that gives an analysis its coarse tag. Both kinds of tagger have one."""

    def __init__(self, start: int, arcs: list[dict[str, int]], tags: dict[int, int]) -> None:
        self._pattern_arcs, self._tags = arcs, tags
        self._matcher = Matcher([start], self._arcs, _labels, self._lowest_tag)
        self.start = self._matcher.start
        self._after_tags: Memo[tuple[Node, str], Node] = Memo(
            lambda key: self._matcher.follow(key[0], symbols(key[1]))
        )

    def tag_of(self, piece: str) -> int | None:
        return cast(int | None, self.read((self.start, piece)).verdict)

    def read(self, key: tuple[Node, str]) -> Node:
        node, part = key
        if "\\" in part:
            return self._matcher.follow(node, symbols(part))
        lemma, bracket, rest = part.partition("<")
        return self._after_tags[self._matcher.follow(node, lemma), bracket + rest]

    def _arcs(self, state: int) -> dict[str, list[Thread]]:
        return {label: [(to, "")] for label, to in self._pattern_arcs[state].items() if label}

    def _lowest_tag(self, threads: tuple[Thread, ...]) -> int | None:
        tags = self._tags
        return min((tags[state] for state, _ in threads if state in tags), default=None)


class CoarseTags:
    def __init__(self, model: TaggerModel) -> None:
        self._undefined = model.tag_numbers["TAG_kUNDEF"]
        self._patterns = CoarsePatterns(model.pattern_start, model.pattern_arcs, model.pattern_tags)
        self._after: Memo[tuple[Node, str], Node] = Memo(self._patterns.read)
        self._preferred = re.compile(
            "|".join(re.escape(p).replace(r"<\*>", "(?:<[^>]+>)+") for p in model.preferences)
            or "(?!)",
            re.I,
        ).search

    def positions(self, analyses: list[str]) -> list[dict[int, str]]:
        """For each word that the analyses join with `+`, its text under each coarse tag."""
        positions: list[dict[int, str]] = []
        for analysis in analyses:
            for index, (tag, piece) in enumerate(self._pieces(analysis)):
                if index == len(positions):
                    positions.append({tag: piece})
                elif tag not in positions[index] or self._preferred(piece):
                    positions[index][tag] = piece
        return positions

    def _pieces(self, analysis: str) -> list[tuple[int, str]]:
        """Cut at `+`, each time after the longest stretch that a pattern accepts."""
        after, start = self._after, self._patterns.start
        if "+" not in analysis:
            tag = self._patterns.tag_of(analysis)
            return [(self._undefined if tag is None else tag, analysis)]
        parts = _JOINED_PART.findall(analysis)
        pieces = []
        first = 0
        while first < len(parts):
            node = after[start, parts[first][1:] if first else parts[first]]
            tag, end, read = self._undefined, len(parts), first + 1
            while node.threads:
                if node.verdict is not None:
                    tag, end = node.verdict, read
                if read == len(parts):
                    break
                node = after[node, parts[read]]
                read += 1
            piece = "".join(parts[first:end])
            pieces.append((tag, piece[1:] if first else piece))
            first = end
        return pieces


def _labels(symbol: str) -> tuple[str, str]:
    return (symbol, ANY_TAG) if len(symbol) > 1 else (symbol.lower()[0], ANY_CHAR)
