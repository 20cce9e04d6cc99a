"""Make a study from a parallel text and some systems."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, read_text
from transect.errors import TransectError
from transect.language.codes import canonical_code, language_name
from transect.methods.gisting import words
from transect.methods.gisting.assignment import default_problems, require_whole_sets
from transect.methods.gisting.choosing_sentences import (
    FEWEST_CONTENT_WORDS,
    MOST_WORDS,
    Candidate,
    usable_sentences,
)
from transect.methods.gisting.conditions import TRANSLATED, cross
from transect.methods.gisting.gaps import Hardness, by_rarity, choose_gaps, content_positions, cut
from transect.methods.gisting.settings import StudySettings
from transect.methods.gisting.study import Design, Gapped, Sentence, Study
from transect.metrics.misalignment import require_aligned
from transect.systems.protocol import System
from transect.systems.running import finish_runs, one_line, run_systems

INFORMANTS = 24
_SAMPLE_CHARACTERS, _SAMPLE_WORDS = 60, 8


def make_study(
    test_set: TestSet,
    systems: Sequence[System],
    settings: StudySettings,
    folder: PathLike | None = None,
) -> Study:
    """Live systems translate only the sentences that are drawn, and save them in `folder`."""
    if test_set.sources is None or not test_set.references:
        raise TransectError("gap filling needs a source and a reference.")
    if set(settings.hints).isdisjoint(TRANSLATED):
        systems = []
    elif not systems:
        raise TransectError("name at least one system, with `systems`.")
    names = [system.name for system in systems]
    conditions = len(cross(list(settings.hints), names, settings.densities))

    references = test_set.first_references()
    words.require_word_boundaries(references)
    language = canonical_code(test_set.target_language or "")
    if language and settings.stop_words is None:
        words.require_language(references, language)
    language = language or words.guess_language(references)
    finder = _word_finder(settings, references, language, systems)
    apart = max(settings.densities) if settings.non_adjacent else None
    usable = usable_sentences(
        test_set.sources, references, test_set.documents, finder, settings.seed, apart
    )
    problems, drawn = _draw(usable, settings, conditions)
    method, hardness = _hardness(settings.gaps, references, language)
    positions = [candidate.position for candidate in drawn]
    files = {each.name: each.outputs for each in systems if each.outputs is not None}
    require_aligned(
        test_set, {name: each for name, each in files.items() if len(each) == len(test_set)}
    )
    outputs = _translate(systems, test_set.sources, positions, folder)

    ids = test_set.ids if test_set.ids and len(set(test_set.ids)) == len(test_set) else None
    sentences = []
    for n, (position, text, found) in enumerate(drawn):
        gaps = choose_gaps(text, found, settings.densities, settings.seed, hardness, bool(apart))
        sentence = Sentence(
            id=ids[position] if ids else str(position + 1),
            source=test_set.sources[position].strip(),
            reference=text,
            translations={name: outputs[name][n].strip() for name in names},
            content_words=len(content_positions(found)),
            words=len(found),
            gapped=[Gapped(*cut(text, each)) for each in gaps],
        )
        sentences.append(sentence)
    rotation = conditions * len(sentences) // problems
    design = Design(
        informants=settings.places or math.ceil(INFORMANTS / rotation) * rotation,
        problems=problems,
        hints=list(settings.hints),
        systems=names,
        densities=list(settings.densities),
        content_words=finder.basis,
        gaps=method,
        non_adjacent=settings.non_adjacent,
        seed=settings.seed,
        target_language=language,
    )
    return Study(design, sentences)


def source_sample(sources: Sequence[str], study: Study) -> str:
    """A few words by which to ask about the language, from outside the study where possible."""
    used = {sentence.source for sentence in study.sentences}
    texts = [text.strip() for text in sources[:: 1 + len(sources) // 500] if text.strip()] or [
        *used
    ]
    # The fewer its names and numbers, the less a stranger to the language recognises.
    text = min(texts, key=lambda text: (text in used, len(text) < 30, _share_not_lower(text)))
    start = " ".join(text.split()[:_SAMPLE_WORDS])
    start = start if " " in start else start[:_SAMPLE_CHARACTERS]
    return start + ("…" if len(start) < len(text) else "")


def _share_not_lower(text: str) -> float:
    return sum(c.isupper() or c.isdigit() for c in text[:_SAMPLE_CHARACTERS]) / len(
        text[:_SAMPLE_CHARACTERS]
    )


def _draw(
    usable: Iterator[Candidate], settings: StudySettings, conditions: int
) -> tuple[int, list[Candidate]]:
    """The problems for each informant, and the sentences. A short text lowers the default."""
    problems = settings.problems or default_problems(conditions, settings.sentences)
    wanted = settings.sentences or problems
    require_whole_sets(problems, wanted)
    drawn = list(islice(usable, wanted))
    if not (settings.problems or settings.sentences) and conditions <= len(drawn) < wanted:
        problems = wanted = len(drawn) // conditions * conditions
    if len(drawn) < wanted:
        needed = wanted if settings.problems or settings.sentences else conditions
        room = ", and room for its gaps to be non-adjacent" if settings.non_adjacent else ""
        raise TransectError(
            f"the study needs {needed} sentences, but only {len(drawn)} can be used.\n"
            f"A sentence needs a source that differs from its reference, {FEWEST_CONTENT_WORDS} "
            f"content words, at most {MOST_WORDS} words in all{room}. Repeats count once."
        )
    return problems, drawn[:wanted]


def _word_finder(
    settings: StudySettings, references: Sequence[str], language: str, systems: Sequence[System]
) -> words.WordFinder:
    if settings.stop_words is not None:
        given = settings.stop_words
        listed = set(read_text(given).split() if isinstance(given, str | os.PathLike) else given)
        return words.by_stop_words(language, f"a list of {len(listed)} stop words", listed)
    if settings.parser or (language == "en" and not settings.analyser):
        from transect.language.parser import Parser

        parser = Parser(settings.parser)
        _require_language(f"the parser {parser.name}", parser.language, language)
        return words.by_parser(language or parser.language, parser)
    if language in ("zh", "ja") and not settings.analyser:
        return words.by_segmenter(language)

    from transect.engine.pairs import load_pair

    basis, stop_words = words.default_stop_words(references, language)
    if settings.analyser:
        pair = load_pair(settings.analyser)
        if pair.languages:
            _require_language(f"the pair {pair.name}", pair.languages.source, language)
        return words.by_analyser(language, pair.name, pair, stop_words)
    for system in systems:
        if system.engine is not None and (languages := system.engine.languages):
            with suppress(TransectError):  # many pairs go one way only
                reverse = load_pair(f"{languages.target}-{languages.source}")
                return words.by_analyser(language, reverse.name, reverse, stop_words)
    return words.by_stop_words(language, basis, stop_words)


def _require_language(tool: str, its: str, references: str) -> None:
    if references and canonical_code(its) not in (references, "xx"):
        raise TransectError(
            f"{tool} reads {language_name(its)}, but the gaps are made in the references, "
            f"which are {language_name(references)}.\nIf they are not, say so with `langs`."
        )


def _hardness(gaps: str, references: Sequence[str], language: str) -> tuple[str, Hardness | None]:
    if gaps == "random":
        return "at random", None
    if gaps == "frequency":
        return "the rarest in the references first", by_rarity(
            words.count_words(references, language)
        )

    from transect.methods.gisting.surprisal import by_language_model

    name = gaps.removeprefix("model:")
    shown = Path(name).name if Path(name).is_dir() else name
    return f"the least expected by {shown} first", by_language_model(name)


def _translate(
    systems: Sequence[System],
    sources: Sequence[str],
    positions: Sequence[int],
    folder: PathLike | None,
) -> dict[str, Sequence[str]]:
    outputs: dict[str, Sequence[str]] = {}
    for system in systems:
        if system.outputs is not None:
            system.check(len(sources))
            outputs[system.name] = [one_line(system.outputs[n]) for n in positions]
    live = [system for system in systems if system.name not in outputs]
    # Each is a document of its own: the sentence drawn before it is no context for it.
    alone = list(map(str, positions))
    drawn = [sources[position] for position in positions]
    runs = run_systems(live, drawn, documents=alone, folder=folder, finish=False)
    for run in runs:
        if lost := [failure for failure in run.failures if failure.kind == "failed"]:
            raise TransectError(
                f"{run.name} failed on line {positions[lost[0].segment] + 1}: {lost[0].detail}\n"
                "No study was made, since an empty hint would count against it. Run this again."
            )
        outputs[run.name] = run.outputs
    finish_runs(runs)
    return outputs
