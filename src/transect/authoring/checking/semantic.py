"""Find the faults in a semantic-transfer pair."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from transect.authoring.checking.findings import FileCount, Finding, Kind, PairCheck, in_order
from transect.engine.missing_words import words_to_add
from transect.engine.semantic.folders import PairFolder, read_folder
from transect.engine.semantic.pair import SemanticPair
from transect.engine.semantic.rulebase import RuleBase
from transect.engine.semantic.rulefiles import faults_in, read_rule_file
from transect.engine.semantic.soundness import faults, require_sound
from transect.engine.semantic.statements import Pattern, Statement
from transect.errors import InputError
from transect.language.parser_labels import parser_labels


def check_semantic(folder: Path, corpus: Sequence[str] | None) -> PairCheck:
    """Only the pair's own files are judged, and not those of a pair that it extends."""
    name, described = folder.resolve().name, read_folder(folder)
    own = [path for path in described.files if path.parent == described.path]
    try:
        pair = SemanticPair(folder)
        base = pair.translator.base
        numbers = [number for number, source in enumerate(base.sources) if source.path in own]
        require_sound(base, numbers)  # loading takes a built-in pair on trust
    except InputError as first:
        errors = _faults(described) or [first]
        invalid = [
            Finding(Kind.INVALID, e.path, e.line, Path(e.path).name, e.cause.removesuffix("."))
            for e in errors
        ]
        return PairCheck(name, [], 0, 0, None, invalid, ["Anything else: the pair does not load."])
    counts = Counter((each.path, each.line.kind == "entry") for each in base.sources)
    files = [FileCount(str(p), "rules", counts[p, True], rules=counts[p, False]) for p in own]
    return PairCheck(
        name,
        files,
        sum(each.entries or 0 for each in files),
        sum(each.rules or 0 for each in files),
        None if corpus is None else sum(len(segment.split()) for segment in corpus),
        in_order(_repeated(base, numbers)),
        [],
        words_to_add=words_to_add(pair, corpus) if corpus else (),
    )


def _faults(folder: PairFolder) -> list[InputError]:
    """The lines that cannot be read, or else those that name what nothing gives."""
    if unreadable := [error for path in folder.files for error in faults_in(path)]:
        return unreadable
    base = RuleBase(parser_labels(folder.parser))
    try:
        for path in folder.files:
            base.add(path, read_rule_file(path))
    except InputError as error:
        return [error]
    return list(faults(base, range(len(base.sources))))


def _repeated(base: RuleBase, numbers: Sequence[int]) -> Iterator[Finding]:
    """Lines that say again what an earlier one does, and translations that a later one hides."""
    sources = base.sources
    first: dict[tuple[str, str, Statement], int] = {}
    translating: dict[tuple[str, Pattern], list[int]] = defaultdict(list)

    def warning(kind: Kind, number: int, cause: str, other: int) -> Finding:
        path, line, text, *_ = sources[number]
        cause += f" {sources[other].path.name}:{sources[other].number}"
        return Finding(kind, str(path), line, text.strip(), cause, False)

    for number in numbers:
        source, statement = sources[number], base.statement(number)
        said = source.level, source.line.kind, statement
        if (earlier := first.setdefault(said, number)) != number:
            yield warning(Kind.DUPLICATE, number, "repeats", earlier)
        if source.line.kind in ("entry", "rule") and statement.translation is not None:
            translating[source.level, statement.pattern].append(number)
    for *hidden, last in translating.values():
        for number in hidden:
            statement = base.statement(number)
            if statement != base.statement(last) and not statement.effects:
                yield warning(Kind.COMPETING, number, "is never used: it gives way to", last)
