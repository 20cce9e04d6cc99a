"""A study's sentences in the segment browser, with what was typed into each gap."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from transect.language.words import whole_words
from transect.methods.gisting.answers import Answers
from transect.methods.gisting.scoring import ConditionScore
from transect.methods.gisting.study import Study
from transect.report.document import Link, Text
from transect.report.segments import Annotation, Deferred, Selection, Texts

HINT_LABELS = {"none": "No hint", "source": "Source", "mt": "MT", "both": "Both"}
_GAPPED = "Gapped sentence"
_STUDY = "Sentences"


@dataclass(frozen=True)
class GapAnswers:
    """What was typed for one word of a sentence, under one hint."""

    problem: str
    hint: str
    system: str
    density: float | None
    model: str | None
    key: str
    answers: dict[str, int]


def arm_label(hint: str, system: str | None) -> str:
    return f"{HINT_LABELS[hint]} ({system})" if system else HINT_LABELS[hint]


def gap_answers(answers: Answers) -> list[GapAnswers]:
    typed: dict[tuple[str, str, str, float, str, str], Counter[str]] = defaultdict(Counter)
    for each in answers.problems:
        hint, system, density = each.condition
        model = each.informant if each.by_model else ""
        for key, answer in zip(each.keys, each.answers, strict=True):
            typed[each.sentence, hint, system, density or 0, model, key][answer] += 1
    return [
        GapAnswers(problem, hint, system, density or None, model or None, key, dict(given))
        for (problem, hint, system, density, model, key), given in sorted(typed.items())
    ]


class Links:
    def __init__(self, answers: Answers, study: Study | None) -> None:
        self._answers, self._study = answers, study
        self._gaps = Deferred(lambda: gap_answers(answers))
        problems = dict.fromkeys(problem.sentence for problem in answers.problems)
        self._numbers = {problem: number for number, problem in enumerate(problems, start=1)}

    def condition(self, content: Text, model: str | None, score: ConditionScore) -> Link:
        own = Deferred(
            lambda: (
                gap
                for gap in self._gaps
                if (gap.model, gap.hint) == (model, score.hint)
                and score.system in (None, gap.system)
                and score.density in (None, gap.density)
            )
        )
        return self._link(content, arm_label(score.hint, score.system), own, score.system)

    def sentence(self, problem: str, model: str | None) -> Link:
        own = Deferred(lambda: (g for g in self._gaps if (g.model, g.problem) == (model, problem)))
        return self._link(problem, f"Sentence {problem}", own)

    def _link(
        self, content: Text, label: str, gaps: Sequence[GapAnswers], system: str | None = None
    ) -> Link:
        numbers = Deferred(lambda: sorted({self._numbers[gap.problem] for gap in gaps}))
        selection = Selection(label, numbers, (), Deferred(lambda: self._notes(gaps)), texts=_STUDY)
        return Link(content, selection, _GAPPED, system)

    def _notes(self, gaps: Sequence[GapAnswers]) -> Iterator[Annotation]:
        for gap in gaps:
            given = Counter(gap.answers)
            typed = ", ".join(f"{word or '(empty)'} ×{n}" for word, n in given.most_common())
            text = f"{arm_label(gap.hint, gap.system)} · {gap.key}: {typed}"
            is_found = 2 * given[gap.key] > given.total()
            marks = whole_words(self._shown(gap.problem), gap.key)
            number = self._numbers[gap.problem]
            yield Annotation(number, _GAPPED, text, "good" if is_found else "bad", (), marks)

    def _shown(self, problem: str) -> str:
        return self._answers.references.get(problem) or "(not in the table of answers)"

    def texts(self) -> Texts:
        translations, study = self._answers.translations, self._study
        outputs = {_GAPPED: list(map(self._shown, self._numbers))}
        for system in dict.fromkeys(system for _, system in translations):
            outputs[system or "MT"] = [translations.get((p, system), "") for p in self._numbers]
        sources = {sentence.id: sentence.source for sentence in study.sentences} if study else {}
        return Texts(
            outputs,
            [sources[problem] for problem in self._numbers] if study else None,
            languages=(None, study.design.target_language if study else None),
            labels=[f"problem {problem}" for problem in self._numbers],
            name=_STUDY,
        )
