"""Train a tagger from a tagset and text, and write its `.prob` file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from transect.authoring.tagging.estimation import estimate
from transect.authoring.tagging.observations import Observations, Word
from transect.authoring.tagging.probfile import prob_file
from transect.authoring.tagging.recogniser import make_recogniser
from transect.authoring.tagging.tagset import Tagset
from transect.corpus.output import replacing
from transect.engine.shallow.stream import readings
from transect.engine.shallow.tagger.model import load_tagger
from transect.engine.shallow.tagger.stage import Tagger
from transect.errors import TransectError
from transect.report.document import (
    Code,
    Document,
    Text,
)
from transect.report.result import Result

_EXAMPLES = 10


@dataclass(frozen=True, slots=True)
class Accuracy:
    words: int
    correct: int
    ambiguous: int
    ambiguous_correct: int


@dataclass(frozen=True)
class Training(Result):
    path: Path
    labels: int
    classes: int
    tagged_words: int
    raw_words: int
    iterations: int
    not_offered: int
    """Distinct tagged words whose right analysis the analyser does not give."""
    unlabelled: int
    """Distinct analyses that no label of the tagset matches."""
    unlabelled_examples: list[str]
    ignored_rules: list[str]
    test: Accuracy | None

    def rows(self) -> list["Training"]:
        return [self]

    def document(self) -> Document:
        return Document("Training a tagger", findings=list(self._findings()))

    def _findings(self) -> Iterator[Text]:
        sizes = ((self.tagged_words, "tagged"), (self.raw_words, "raw"))
        text = " and ".join(f"{size:,} {kind} words" for size, kind in sizes if size)
        yield (
            f"Wrote {self.path}: {self.labels:,} labels and {self.classes:,} ambiguity classes, "
            f"from {text}."
        )
        if test := self.test:
            shares = {
                "words": (test.correct, test.words),
                "ambiguous words": (test.ambiguous_correct, test.ambiguous),
            }
            said = [f"{right / n:.1%} of {n:,} {kind}" for kind, (right, n) in shares.items() if n]
            yield f"Right on the test text: {', '.join(said) or 'no word could be tested'}."
        if self.not_offered:
            yield f"Tagged words that the analyser does not analyse so: {self.not_offered:,}."
        if self.unlabelled:
            examples = Code(" ".join(self.unlabelled_examples[:3]))
            yield [f"Analyses that no label matches: {self.unlabelled:,}, such as ", examples]
        yield from (f"Ignored: {note}" for note in self.ignored_rules[:_EXAMPLES])


def train(
    tagset: Tagset,
    tagged: Sequence[Word],
    raw: Iterable[str],
    vocabulary: Iterable[str],
    iterations: int,
    path: Path,
    test: Sequence[Word] | None,
) -> Training:
    """`vocabulary` has further units, whose classes the model should know."""
    recogniser = make_recogniser(tagset)
    seen = Observations(tagset, recogniser)
    known = seen.runs(tagged)
    units = list(raw)
    unknown = seen.runs((unit, "") for unit in units)
    if not known and not unknown:
        raise TransectError("the training text has no words.")
    seen.add_classes(vocabulary)
    seen.add_subsets()
    model = estimate(tagset, seen, known, unknown, iterations)
    with replacing(path) as draft:
        draft.write_bytes(prob_file(tagset, recogniser, seen.classes, model))
    return Training(
        path,
        len(tagset.labels),
        len(seen.classes),
        len(tagged),
        len(units),
        iterations if units else 0,
        seen.impossible,
        len(seen.undefined),
        list(seen.undefined)[:_EXAMPLES],
        tagset.ignored,
        None if test is None else accuracy(path, test),
    )


def accuracy(path: Path, words: Sequence[Word]) -> Accuracy:
    """Over the words whose right analysis is among those offered."""
    stream = [""] * (2 * len(words) + 1)
    stream[1::2] = [unit for unit, _ in words]
    chosen = Tagger(load_tagger(path))(stream)[1::2]
    marked = [
        (len(offered) > 1, choice == right)
        for (unit, right), choice in zip(words, chosen, strict=True)
        if right in (offered := readings(unit)[1:]) and not right.startswith("*")
    ]
    ambiguous = [correct for is_ambiguous, correct in marked if is_ambiguous]
    return Accuracy(len(marked), sum(c for _, c in marked), len(ambiguous), sum(ambiguous))
