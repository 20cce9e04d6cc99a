"""Write a last transfer stage that gives every word the nearest form that the generator has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set

from transect.authoring.assembly.hyphen_stage import DISPLACED
from transect.authoring.assembly.nearest_form import decide
from transect.authoring.assembly.rule_writer import (
    RuleWriter,
    Steps,
    choose,
    clip,
    element,
    let,
    tags,
    text,
)
from transect.authoring.dictionaries.features import markedness
from transect.authoring.dictionaries.units import PATTERN_MARK, Unit, plain_text
from transect.authoring.dictionaries.vocabulary import Forms, Vocabulary
from transect.corpus.xml import Element

_ENCLITIC = "enc"
_NOTE = "Gives each word the nearest tags that the generator has, and the capitals that it needs."


def fitting_rules(generator: Vocabulary, pivot_tags: Set[str], translations: Iterable[Unit]) -> str:
    classes = _classes(generator)
    own = {tag for group in classes.values() for forms, _ in group for f in forms for tag in f}
    writer, in_use = RuleWriter(_NOTE), own | pivot_tags

    def fitting(forms: Forms, case: str) -> Steps:
        steps = writer.deciding(decide(forms, in_use), lambda form: [let("tags", tags(form))])
        return [*steps, *_capitals(case)]

    phrases = _phrases(generator, translations)
    calls: dict[str, Callable[[], Element]] = {}
    for pos, group in sorted(classes.items()):
        ranked = sorted(group.items(), key=lambda each: (-len(each[1]), each[0]))
        listed = [(writer.is_among(lemmas), fitting(*key)) for key, lemmas in ranked]
        calls[pos] = writer.macro(pos, choose(listed))
        split = [
            (writer.is_among(lemmas), [let("lem", clip("lemh")), calls[pos](), _out_with(rest)])
            for (own_pos, rest), lemmas in sorted(phrases.items())
            if own_pos == pos
        ]
        writer.rule(pos, [writer.category(pos, f"{pos}.*")], *choose(split, [calls[pos](), _out()]))
    writer.rule("a displaced hyphen", [writer.category(DISPLACED)])
    # Rules lose a part of speech that their attributes do not list. The rarest is tried last.
    by_size = sorted(calls, key=lambda pos: -sum(map(len, classes[pos].values())))
    word = writer.category("*")
    writer.rule("no part of speech", [word], *(calls[pos]() for pos in by_size), _out())
    if _ENCLITIC in own:
        enclitic = writer.category(f"prn.{_ENCLITIC}.*")
        for count in (1, 2):
            verbs = (call() for pos, call in calls.items() if pos.startswith("vb"))
            writer.rule("enclitics", [word, *[enclitic] * count], *verbs, _out(count))
    return writer.xml()


def _classes(generator: Vocabulary) -> dict[str, dict[tuple[Forms, str], set[str]]]:
    """By part of speech, the lemmas that have the same forms and need the same case."""
    words = {lexeme[:2] for lexeme in generator.lexemes()}
    classes: dict[str, dict[tuple[Forms, str], set[str]]] = {}
    for lemma, pos in words:
        if lemma and PATTERN_MARK not in lemma:
            case = "AA" if lemma.isupper() else "Aa" if lemma.istitle() else ""
            key = tuple(sorted(generator.forms(lemma, pos))), case
            if not case or (lemma.lower(), pos) not in words:
                classes.setdefault(pos, {}).setdefault(key, set()).add(lemma)
    return classes


def _phrases(
    generator: Vocabulary, translations: Iterable[Unit]
) -> dict[tuple[str, tuple[Unit, ...]], set[str]]:
    """The multiwords that the generator has only word by word, by their invariable words."""

    def uninflected(word: str) -> Unit | None:
        forms = [f for pos in generator.parts_of_speech(word) for f in generator.forms(word, pos)]
        return Unit(word, min(forms, key=lambda f: (len(f), markedness(f), f))) if forms else None

    found: dict[tuple[str, tuple[Unit, ...]], set[str]] = defaultdict(set)
    for lemma, pos in {(unit.lemma, unit.pos) for unit in translations if "# " in unit.lemma}:
        head, _, queue = lemma.partition("# ")
        if generator.forms(head, pos) and not generator.forms(lemma, pos):
            rest = tuple(filter(None, map(uninflected, queue.split())))
            if len(rest) == len(queue.split()):
                found[pos, rest].add(lemma)
    return found


def _out_with(rest: Sequence[Unit]) -> Element:
    out = _out()
    for word in rest:
        out.extend((element("b"), element("lu", text(plain_text(word.lemma)), tags(word.tags))))
    return out


def _capitals(case: str) -> Steps:
    """Rules write a word in small letters when they move its capital to the front."""
    if not case:
        return []
    is_small = element("equal", element("case-of", pos="1", side="tl", part="lem"), text("aa"))
    recase = [element("modify-case", clip("lem"), text(case))]
    return recase if case == "AA" else choose([(is_small, recase)])


def _out(enclitics: int = 0) -> Element:
    """A multiword's invariable part goes after the tags, where the generator expects it."""
    if not enclitics:
        return element("out", element("lu", clip("lemh"), clip("tags"), clip("lemq")))
    joined = (element("lu", clip("whole", position=n)) for n in range(2, enclitics + 2))
    head, queue = element("lu", clip("lemh"), clip("tags")), element("lu", clip("lemq"))
    return element("out", element("mlu", head, *joined, queue))
