"""Test sentences for structures whose every example has a word that some system lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from transect.language.parser import Parser
from transect.language.scripts import dominant_script
from transect.language.syntax import Tree, word_set
from transect.methods.coverage.choosing_sentences import TestSentence
from transect.methods.coverage.survey import vocabularies
from transect.methods.coverage.translations import Translations
from transect.methods.coverage.unfolding import Level, parse, unfold

_ATTEMPTS = 4
_DONOR_SENTENCES = 300
_REPLACEABLE = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "INTJ", "X", "NUM"})
_ARGUMENTS = frozenset({"dobj", "obj", "ccomp", "xcomp"})
_DETERMINERS = frozenset({"det", "poss", "nmod:poss"})
# These verbs also serve as auxiliaries, and would change what the sentence tests.
_GRAMMATICAL = frozenset({"be", "have", "do", "get", "go"})
# These make some sense almost anywhere, so they distract a judge least.
_BLAND = word_set(
    "group groups person people problem problems thing things place places "
    "important good new big different difficult really clearly"
)

# The text's own names would put words in real people's mouths, or turn a person into `Sunday`.
_NAMES = {
    "person": ("Wilson", "Jones", "Peter", "David", "Mary", "John"),
    "place": ("London", "Paris", "Canada"),
}
_BEFORE_PLACES = word_set("in at near across throughout outside")

_Slot = tuple[str, ...]


@dataclass(frozen=True)
class Substituter:
    parser: Parser
    level: Level
    translations: Translations

    def sentences(
        self, examples: Mapping[str, Sequence[TestSentence]], failures: Mapping[str, Set[str]]
    ) -> list[TestSentence]:
        """At most one for each structure. Each is parsed and translated again before it counts."""
        clean = [text for text, words in failures.items() if not words][:_DONOR_SENTENCES]
        texts = [*clean, *{e.text: 0 for found in examples.values() for e in found[:_ATTEMPTS]}]
        trees = dict(zip(texts, parse(self.parser, texts), strict=True))
        donors = _donors(trees, failures) | self._known_names()
        done: dict[str, TestSentence] = {}
        for attempt in range(_ATTEMPTS):
            drafts = {}
            for structure, found in examples.items():
                if structure not in done:
                    turn, at = divmod(attempt, len(found))
                    text = found[at].text
                    reworded = _reword(trees[text], failures[text], donors, turn)
                    if reworded != text:
                        drafts[structure] = found[at].original or text, reworded
            done |= {each.structure: each for each in self._confirmed(drafts)}
        return list(done.values())

    def _known_names(self) -> dict[_Slot, list[str]]:
        if self.parser.language != "en":
            return {}
        failures = self.translations.lexical_failures({n: () for ns in _NAMES.values() for n in ns})
        return {(kind,): [n for n in names if not failures[n]] for kind, names in _NAMES.items()}

    def _confirmed(self, drafts: Mapping[str, tuple[str, str]]) -> Iterator[TestSentence]:
        texts = list(dict.fromkeys(text for _, text in drafts.values()))
        found = unfold(parse(self.parser, texts), self.level)
        position, words_of = {text: at for at, text in enumerate(texts)}, vocabularies(found)[1]
        same = []
        for structure, (before, text) in drafts.items():
            unfolded = found.unfolded(position[text])
            if structure in unfolded.structures:
                marked = unfolded.marked[unfolded.structures.index(structure)]
                same.append(TestSentence(structure, text, marked, before, words_of(position[text])))
        failures = self.translations.lexical_failures({each.text: each.words for each in same})
        return (sentence for sentence in same if not failures[sentence.text])


def _slots(tree: Tree, at: int) -> tuple[_Slot, ...]:
    """The kinds of word that could stand here, the closest match first."""
    below = {tree.relations[word] for word, head in enumerate(tree.heads) if head == at}
    ending = tree.forms[at][-1] if tree.tags[at] == "ADJA" else ""  # German: strong or weak
    kind = tree.pos[at], tree.tags[at], tree.features[at] + ending
    frame = (*kind, *sorted(below & _ARGUMENTS))
    company = (*frame, _company(tree, at, below))
    relation = tree.relations[at]
    slots: tuple[_Slot, ...] = (*company, relation), company
    if not _particle(tree, at):
        slots += (*frame, relation), (*frame, ""), kind
        # A word of another gender, case or person would not agree with those around it.
        slots += () if _agrees(tree, at) else (kind[:2],)
    if tree.tags[at] == "NNP" and "det" not in below:
        is_place = at and tree.forms[at - 1].lower() in _BEFORE_PLACES
        return ("place" if is_place else "person",), *slots
    return slots


def _particle(tree: Tree, at: int) -> str:
    """German `ab` in `lehnte ab`, which goes with few verbs."""
    words = (w for w, head in enumerate(tree.heads) if head == at and tree.tags[w] == "PTKVZ")
    return " ".join(tree.forms[word] for word in words)


def _agrees(tree: Tree, at: int) -> bool:
    features = tree.features[at]
    return "Gender=" in features or ("Mood=" in features and not tree.tags[at].startswith("VB"))


def _company(tree: Tree, at: int, below: Set[str]) -> str:
    """What limits the choice beyond its tag: not `said at him`, `toward group` or `most new`."""
    if particle := _particle(tree, at):
        return f"with {particle}"
    if tree.pos[at] == "VERB" and at + 1 < len(tree.pos) and tree.pos[at + 1] in ("ADP", "ADV"):
        return f"before {tree.forms[at + 1].lower()}"
    if tree.pos[at] == "ADJ" and at and tree.forms[at - 1].lower() in ("more", "most"):
        return "compared"
    return "bare" if below.isdisjoint(_DETERMINERS) else "determined"


def _fails(tree: Tree, at: int, failures: Set[str]) -> bool:
    """A system may see one word where the parser sees several, as in `ex-wife`."""
    parts = {part for word in failures for part in word.replace("-", " ").split()}
    return not (parts | set(failures)).isdisjoint((tree.forms[at].lower(), tree.lemmas[at].lower()))


def _donors(
    parsed: Mapping[str, Sequence[Tree]], failures: Mapping[str, Set[str]]
) -> dict[_Slot, list[str]]:
    """For each slot, the words that the systems have translated in it, bland or common first."""
    counts: dict[_Slot, Counter[str]] = defaultdict(Counter)
    is_han = dominant_script(list(parsed)) == "Han"
    for text, trees in parsed.items():
        for tree in trees:
            for at, (form, pos) in enumerate(zip(tree.forms, tree.pos, strict=True)):
                plain = form.isalpha() and tree.lemmas[at] not in _GRAMMATICAL
                plain &= len(form) > 1 and not form.isascii() if is_han else len(form) > 2
                plain &= tree.lemmas[at] != "say" or "ccomp" in _slots(tree, at)[0]
                if plain and pos in _REPLACEABLE and not _fails(tree, at, failures[text]):
                    written = form.lower() if at == 0 and pos != "PROPN" else form
                    for slot in _slots(tree, at):
                        counts[slot][written] += 1
    return {
        slot: sorted(words, key=lambda word: (word not in _BLAND, -words[word]))[:20]
        for slot, words in counts.items()
    }


def _reword(
    trees: Sequence[Tree], failures: Set[str], donors: Mapping[_Slot, Sequence[str]], turn: int
) -> str:
    """A later `turn` takes rarer words."""
    used = {form.lower() for tree in trees for form in tree.forms}
    written = []
    for tree in trees:
        forms, spaces = list(tree.forms), list(tree.spaces)
        for at, form in enumerate(tree.forms):
            if tree.pos[at] not in _REPLACEABLE or not _fails(tree, at, failures):
                continue
            following = at + 1 < len(forms) and tree.heads[at] == at + 1
            if following and tree.pos[at] == tree.pos[at + 1] == "PROPN" and spaces[at] and at:
                forms[at] = spaces[at] = ""  # one name can stand for a row of them
                continue
            offered = (word for slot in _slots(tree, at) for word in donors.get(slot, ()))
            if choices := [word for word in dict.fromkeys(offered) if word.lower() not in used]:
                word = choices[turn % len(choices)]
                used.add(word.lower())
                forms[at] = word[0].upper() + word[1:] if form[0].isupper() else word
                if at and tree.tags[at - 1] == "DT" and forms[at - 1].lower() in ("a", "an"):
                    forms[at - 1] = forms[at - 1][0] + ("n" if word[0].lower() in "aeio" else "")
        written.append(tree._replace(forms=forms, spaces=spaces).text)
    return "".join(written).rstrip()
