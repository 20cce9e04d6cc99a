"""Coverage's sentences in the segment browser, and the links that lead to them."""

from collections.abc import Iterator, Sequence
from typing import Literal

from transect.methods.coverage.grammatical import FailingStructure, Trial
from transect.methods.coverage.lexical import MissingWord
from transect.methods.coverage.profile import Profile, WeightedStructure
from transect.methods.coverage.skeletons import CLASSES
from transect.report.segments import TEST_SET, Annotation, Deferred, Selection, Texts

_EXAMPLES = "Examples"
_TRIAL = "Test sentences"


def example_texts(profile: Profile) -> Texts:
    return Texts({}, profile.examples, languages=(profile.language, None), name=_EXAMPLES)


def trial_texts(trial: Trial, languages: tuple[str | None, str | None]) -> Texts:
    outputs = {name: [text or "" for text in texts] for name, texts in trial.outputs.items()}
    sources = [each.text for each in trial.sentences]
    marks = (Annotation(n, None, in_source=s.marked) for n, s in enumerate(trial.sentences, 1))
    labels = [each.structure for each in trial.sentences]
    return Texts(outputs, sources, {}, languages, labels, annotations=[*marks], name=_TRIAL)


def with_structure(profile: Profile, structure: WeightedStructure) -> Selection:
    return _with_structures(profile, structure.structure, [structure])


def with_class(profile: Profile, name: str) -> Selection:
    members = [each for each in profile.structures if each.lines and name in each.classes]
    return _with_structures(profile, CLASSES[name], members)


def _with_structures(
    profile: Profile, label: str, structures: Sequence[WeightedStructure]
) -> Selection:
    def marks() -> Iterator[Annotation]:
        for each in structures:
            for line, spans in zip(each.lines, each.marks, strict=True):
                yield Annotation(line, None, in_source=spans)

    lines = sorted({line for each in structures for line in each.lines})
    if profile.examples:
        return Selection(f"Examples of: {label}", lines, (), Deferred(marks), texts=_EXAMPLES)
    return Selection(label, lines, (), Deferred(marks), texts=TEST_SET)


def with_words(label: str, words: Sequence[MissingWord]) -> Selection:
    lines = sorted({line for word in words for line in word.lines})
    return Selection(label, lines, sorted({form for word in words for form in word.forms}))


def judged_sentences(system: str, origin: str, failing: FailingStructure) -> Selection:
    verdicts = [
        Annotation(number, system, f"Credit {credit:.2g} ({origin})", _tone(credit))
        for number, credit in zip(failing.test_sentences, failing.credits, strict=True)
    ]
    label = f"Judged in {system}: {failing.structure}"
    return Selection(label, failing.test_sentences, annotations=verdicts, texts=_TRIAL)


def _tone(credit: float) -> Literal["good", "bad", "warning"]:
    return "good" if credit == 1 else "warning" if credit else "bad"
