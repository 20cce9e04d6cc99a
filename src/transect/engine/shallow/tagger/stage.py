"""The tagging stage: each unit keeps one analysis."""

from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import Stream, readings
from transect.engine.shallow.tagger.coarse import CoarseTags
from transect.engine.shallow.tagger.model import TaggerModel
from transect.engine.shallow.tagger.viterbi import Choice, Tags, Viterbi

_Position = tuple[Choice | None, Tags, dict[int, str]]
"""What the model sees as one word; a unit whose analyses have `+` is several.

Its choice, if its tags are a class that the model knows; its tags, none if it is unknown; and its
text under each tag.
"""

_Word = tuple[int | None, str, list[_Position]]
"""The last tag and the whole text, if nothing is left to decide; else None and the text's start."""


class Tagger:
    def __init__(self, model: TaggerModel, *, show_surface: bool = False) -> None:
        self._model = model
        self._show_surface = show_surface
        self._coarse = CoarseTags(model)
        self._class_numbers = {tags: number for number, tags in enumerate(model.classes)}
        self._words: Memo[str, _Word] = Memo(self._word)
        self._choices: Memo[tuple[Tags, Tags], Choice] = Memo(self._choice)
        self._narrowed: Memo[tuple[Tags, Tags], Tags] = Memo(self._narrow)
        viterbi = Viterbi(model)
        self._best: Memo[tuple[int, tuple[Choice, ...]], list[int]] = Memo(
            lambda run: viterbi.best_tags(*run)
        )
        end = (model.tag_numbers["TAG_kEOF"],)
        self._end = (None, "", [self._position(end, {})])
        self._unknown = self._choices[model.open_class, model.open_class]

    def __call__(self, stream: Stream) -> Stream:
        words = [*map(self._words.__getitem__, stream[1::2]), self._end]
        tagged = [*stream, ""]
        previous = self._model.tag_numbers["TAG_SENT"]
        # Apertium narrows this class for good; starting afresh keeps segments independent.
        unknown = self._unknown
        run: list[Choice] = []
        waiting: list[tuple[int, int, dict[int, str]]] = []
        index = -1
        for settled, text, positions in words:
            index += 2
            if settled is not None:
                tagged[index] = text
                if run:
                    run.append(positions[0][0])  # type: ignore[arg-type]
                    self._decide(previous, run, waiting, tagged)
                previous = settled
                continue
            tagged[index] = text
            for choice, tags, texts in positions:
                if not tags:
                    choice = unknown
                elif choice is None:
                    stand_in = self._narrowed[tags, unknown.tags]
                    unknown = self._choices[stand_in, stand_in]
                    choice = self._choices[tags, stand_in]
                if texts:
                    waiting.append((len(run), index, texts))
                run.append(choice)
                if len(choice.tags) == 1:
                    self._decide(previous, run, waiting, tagged)
                    previous = choice.tags[0]
        return tagged[:-1]

    def _decide(
        self,
        previous: int,
        run: list[Choice],
        waiting: list[tuple[int, int, dict[int, str]]],
        tagged: Stream,
    ) -> None:
        if waiting:  # unknown words read the same whatever their tags
            best = self._best[previous, tuple(run)] if len(run) > 1 else run[0].tags
            for place, index, texts in waiting:
                tagged[index] += texts[best[place]]
            waiting.clear()
        run.clear()

    def _word(self, unit: str) -> _Word:
        surface, *analyses = readings(unit)
        text = f"{surface}/" if self._show_surface else ""
        if not analyses or analyses[0].startswith("*"):
            # Readings that a grammar guessed count for the context, though none is written.
            guessed = self._coarse.positions(analyses[1:])
            context = [self._position(tuple(sorted(texts)), {}) for texts in guessed]
            return (None, f"{text}*{surface}", context or [(None, (), {})])
        if len(analyses) > 1:
            for discard in self._model.discards:
                analyses = [a for a in analyses if discard not in a] or analyses
        positions: list[_Position] = []
        settled = True
        for texts in self._coarse.positions(analyses):
            if positions:
                texts = {tag: f"+{piece}" for tag, piece in texts.items()}
            position = self._position(tuple(sorted(texts)), texts)
            positions.append(position)
            settled = settled and len(texts) == 1 and position[0] is not None
        if not settled:
            return (None, text, positions)
        for _, tags, texts in positions:
            text += texts[tags[0]]
        return (tags[0], text, positions)

    def _position(self, tags: Tags, texts: dict[int, str]) -> _Position:
        known = tags in self._class_numbers
        return (self._choices[tags, tags] if known else None, tags, texts)

    def _choice(self, key: tuple[Tags, Tags]) -> Choice:
        tags, ambiguity_class = key
        number = self._class_numbers.get(ambiguity_class)
        return Choice(tags, {} if number is None else self._model.emissions[number])

    def _narrow(self, key: tuple[Tags, Tags]) -> Tags:
        """The class that stands in for unseen tags, and for unknown words from then on."""
        tags, current = key
        within = set(tags).issubset
        smaller = (c for c in self._model.classes if len(c) < len(current) and within(c))
        return min(smaller, key=len, default=current)
