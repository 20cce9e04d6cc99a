"""Corrects the German parser where word order and spelling rule out its reading.

German sets off every clause with a comma and keeps its verbs in fixed places. The model's guess
at a verb's form is far less sure: it often takes a last verb for finite, or the reverse.
The rules were written from its mistakes on the first 1,000 lines of NTREX, and on WMT text.
"""

from itertools import groupby

from transect.language.syntax import ROOT, Tree, feature_value, word_set
from transect.methods.coverage import german_verbs as spelling
from transect.methods.coverage.draft import Draft

_BREAKS = frozenset(",;:–—-()")
_SUBORDINATORS = word_set(
    "dass daß weil obwohl obgleich sodass nachdem bevor ob wenn falls indem sobald solange sofern"
)
_RELATIVE_PRONOUNS = word_set("der die das den dem deren dessen denen welche welcher welches")
_RELATIVE_TAGS = ("PRELS", "PRELAT")
_COMMENTS = word_set("was wobei wodurch weshalb weswegen woraufhin womit")
# Apart from these, only a verb can stand first before `Sie`.
_NO_VERBS = word_set(
    "gegen wegen neben zwischen sofern inwiefern weswegen wen wessen den denen eben"
)
_TIMES = word_set("tag nacht woche wochenende monat jahr saison mal sommer winter morgen abend")


def rejoin_first_word(trees: list[Tree]) -> list[Tree]:
    """The model may take a first word for a sentence of its own, as in `Klicken Sie hier`."""
    if len(trees) < 2 or len(trees[0].forms) > 1 or not trees[0].forms[0].isalpha():
        return trees
    word, rest, *others = trees
    heads = [ROOT if head == ROOT else head + 1 for head in rest.heads]
    word = word._replace(heads=[heads.index(ROOT) + 1], relations=["mo"])
    columns = zip(word, rest._replace(heads=heads), strict=True)
    return [Tree._make([*first, *more] for first, more in columns), *others]


def repair_german(tree: Tree) -> Tree:
    """The labels stay TIGER's."""
    draft = _Draft(tree)
    for at in range(len(tree.forms)):
        draft.decide_if_verb(at, tree.forms[at].islower())
    stretches = draft.stretches()
    for stretch in stretches:
        draft.find_imperative(stretch)
        draft.join_chains(stretch)
    verbs = [at for at in range(len(tree.forms)) if draft.is_verb(at)]
    for verb in verbs:
        draft.join_across_commas(verb)
    for stretch in stretches:
        draft.attach_subordinator(stretch)
    for verb in verbs:
        draft.share_auxiliary(verb)
    for verb, auxiliary in (draft.auxiliary_of | draft.shared).items():
        draft.set_form(verb, draft.form_after(auxiliary, verb))
    for verb in verbs:
        draft.check_form(verb)
    for stretch in stretches:
        draft.check_relative_pronoun(stretch)
    for at in range(len(tree.forms)):
        draft.check_relative_clause(at)
        draft.check_arguments(at)
    return draft.tree()


class _Draft(Draft):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.auxiliary_of: dict[int, int] = {}
        self.shared: dict[int, int] = {}
        """For `verlassen` in `betreten oder verlassen darf`, the auxiliary of both."""

    def is_verb(self, at: int) -> bool:
        return self.tags[at].startswith("V")

    def _is_auxiliary(self, at: int) -> bool:
        return self.is_verb(at) and self.words[at] in spelling.AUXILIARY_LEMMAS

    def _is_finite(self, at: int) -> bool:
        return self.tags[at].endswith(("FIN", "IMP"))

    def _has_zu(self, verb: int) -> bool:
        return spelling.holds_zu(self.words[verb]) or (verb > 0 and self.words[verb - 1] == "zu")

    def _is_free(self, verb: int) -> bool:
        """Whether an auxiliary could govern it."""
        return spelling.may_follow_auxiliary(self.words[verb]) and not self._has_zu(verb)

    def _is_last(self, at: int) -> bool:
        """Whether nothing of its clause follows, bar a comparison."""
        return at + 1 == len(self.words) or self.tags[at + 1].startswith(("$", "KO"))

    def _opens_sentence(self, at: int) -> bool:
        return all(tag.startswith("$") for tag in self.tags[:at])

    def _first_conjunct(self, at: int) -> int | None:
        head = self.heads[at]
        if self.relations[at] != "cj":
            return None
        first = self.heads[head] if self.relations[head] == "cd" else head
        return None if first == ROOT else first

    def stretches(self) -> list[list[int]]:
        """The words between commas and the like, without quotation marks."""
        runs = groupby(range(len(self.words)), lambda at: self.words[at] in _BREAKS)
        found = ([at for at in run if not self.tags[at].startswith("$")] for _, run in runs)
        return [stretch for stretch in found if stretch]

    def set_form(self, verb: int, form: str) -> None:
        word, features = self.words[verb], self.features[verb]
        lemma = self.lemmas[verb] = spelling.AUXILIARY_LEMMAS.get(word, self.lemmas[verb])
        kind = "VM" if lemma in spelling.MODALS else "VV"
        kind = "VA" if lemma in ("sein", "haben", "werden") else kind
        self.tags[verb], self.pos[verb] = kind + form, "VERB" if kind == "VV" else "AUX"
        if form == "INF" and spelling.holds_zu(word):
            self.tags[verb] = "VVIZU"
        if form in ("INF", "PP"):
            self.features[verb] = "VerbForm=Inf" if form == "INF" else "VerbForm=Part"
            return
        tense, mood = feature_value(features, "Tense"), feature_value(features, "Mood")
        if word in spelling.AUXILIARY_TENSES:
            tense, mood = spelling.AUXILIARY_TENSES[word], spelling.auxiliary_mood(word) or mood
        values = {
            "Mood": "Imp" if form == "IMP" else mood or "Ind",
            "Number": feature_value(features, "Number"),
            "Person": feature_value(features, "Person"),
            "Tense": "Pres" if form == "IMP" else tense or spelling.likely_tense(word, lemma),
            "VerbForm": "Fin",
        }
        self.features[verb] = "|".join(f"{name}={each}" for name, each in values.items() if each)

    def decide_if_verb(self, at: int, lower_case: bool) -> None:
        """The tag, the part of speech and the tree are three guesses, and may disagree."""
        word, tag, head = self.words[at], self.tags[at], self.heads[at]
        opens = at == 0 or (self.tags[at - 1].startswith("$") and self.words[at - 1] != ",")
        governor = None if head == ROOT else spelling.AUXILIARY_LEMMAS.get(self.words[head])
        asks = opens and "?" in self.words
        if self.is_verb(at) and not lower_case and not opens:
            self.tags[at], self.pos[at], self.features[at] = "NN", "NOUN", ""
        elif word in spelling.AUXILIARY_TENSES and (lower_case or self.is_verb(at) or asks):
            self.set_form(at, "FIN")
        elif self.is_verb(at):
            self.set_form(at, {"IZU": "INF"}.get(tag[2:], tag[2:]))
        elif not lower_case or not word.endswith(("t", "te", "n")) or self.relations[at] == "nk":
            return
        elif self.under(at, "sb") and (self.pos[at] in ("VERB", "AUX") or tag[:2] in ("AD", "NE")):
            self.set_form(at, "FIN")
        elif tag == "ADJD" and governor in ("haben", "werden") and spelling.is_participle(word):
            self.set_form(at, "PP")

    def find_imperative(self, stretch: list[int]) -> None:
        """A verb in first place that asks nothing, with `Sie` or no subject."""
        verb, *rest = stretch[self.words[stretch[0]] in ("bitte", "und") :] or stretch
        word = self.words[verb]
        opens = self._opens_sentence(stretch[0])
        if not rest or "?" in self.words[verb:] or word in spelling.AUXILIARY_LEMMAS:
            return
        acts = self._is_finite(verb) or bool(self.under(verb, "svp"))
        is_stem = acts and not word.endswith(("t", "te", "n"))
        if self._tree.forms[rest[0]] == "Sie" and word.endswith(("en", "ern", "eln")):
            polite = opens or "wenn" in self.words[:verb] or "um" in self.words[:verb]
            if polite and word not in _NO_VERBS:
                self.set_form(verb, "IMP")
                if opens and self.heads[verb] != ROOT and not self.is_verb(self.heads[verb]):
                    phrase = self.heads[verb]
                    self.subordinate(phrase, verb, "oa" if self.tags[phrase] == "NN" else "mo")
                self.subordinate(rest[0], verb, "sb")
                for at in rest[1:-1]:
                    if self.words[at - 1] in ("und", "oder") and self._tree.forms[at + 1] == "Sie":
                        self.set_form(at, "IMP")
        elif opens and is_stem and not self.under(verb, "sb", "ep", "ph"):
            self.set_form(verb, "IMP")

    def join_chains(self, stretch: list[int]) -> None:
        """A verb belongs to the auxiliary right after it, or else to one earlier in its clause."""
        waiting, crossed_conjunction = None, False
        for place, at in enumerate(stretch):
            if self.tags[at] in ("KOUS", "KOUI") and self.words[at] in _SUBORDINATORS:
                waiting = None
            crossed_conjunction |= self.tags[at] == "KON"
            if not self.is_verb(at):
                continue
            after = next((w for w in stretch[place + 1 : place + 3] if self.words[w] != "zu"), None)
            free = self._is_free(at)
            if free and after is not None and self._is_auxiliary(after):
                self._join(at, after)
                continue
            if free and after == at + 1 and self.is_verb(after):
                continue  # as in `hat ihn gehen lassen`
            doubtful = self._is_finite(at) and (crossed_conjunction or not self._is_last(at))
            if free and waiting is not None and not doubtful:
                self._join(at, waiting)
            joined = at in self.auxiliary_of or at in self.auxiliary_of.values()
            opens_clause = self._is_auxiliary(at) and not joined and not self._is_last(at)
            waiting, crossed_conjunction = at if opens_clause else None, False

    def join_across_commas(self, verb: int) -> None:
        head = self.heads[verb]
        if verb in self.auxiliary_of or head == ROOT or head in self.auxiliary_of.values():
            return
        if not self._is_free(verb) or (self._is_finite(verb) and self.under(verb, "sb", "cp")):
            return
        if self.relations[verb] in ("oc", "pd") and self._is_auxiliary(head):
            self._join(verb, head)

    def _join(self, verb: int, auxiliary: int) -> None:
        first = self._first_conjunct(verb)
        if first is not None and self.heads[first] == auxiliary:
            self.shared[verb] = auxiliary
            return
        first = self._first_conjunct(auxiliary)
        if first is not None and verb < auxiliary and self._lacks_auxiliary(first, auxiliary):
            self.auxiliary_of[first] = self.shared[verb] = auxiliary
            self.subordinate(first, auxiliary, "oc")
            self.subordinate(verb, first, "cj")
            return
        self.auxiliary_of[verb] = auxiliary
        if self.relations[auxiliary] in ("mo", "nk", "dep") and self.relations[verb] == "rc":
            self.subordinate(auxiliary, self.heads[verb], "rc")
        self.subordinate(verb, auxiliary, "oc")

    def _lacks_auxiliary(self, first: int, auxiliary: int) -> bool:
        """Whether it is `kaufen` in `wenn Sie es kaufen oder mieten möchten`."""
        if not self.tags[first].endswith(("INF", "PP")) or first in self.auxiliary_of:
            return False
        return first < auxiliary and not self._has_zu(first) and not self.under(auxiliary, "sb")

    def share_auxiliary(self, verb: int) -> None:
        served, first = self.auxiliary_of | self.shared, self._first_conjunct(verb)
        if first not in served or verb in served or verb in served.values():
            return
        if self._is_free(verb) and self._is_last(verb) and not self.under(verb, "sb", "cp"):
            self.shared[verb] = served[first]

    def attach_subordinator(self, stretch: list[int]) -> None:
        """It belongs to the last verb of the first group that follows it."""
        opener = next((at for at in stretch[:3] if self.words[at] in _SUBORDINATORS), None)
        verb = next((at for at in stretch if self.is_verb(at)), None)
        if opener is None or verb is None or verb < opener:
            return
        while self.auxiliary_of.get(verb, ROOT) > verb:
            verb = self.auxiliary_of[verb]
        if self._is_last(verb) and not self._has_zu(verb):
            self.subordinate(opener, verb, "cp")
            self.tags[opener], self.pos[opener] = "KOUS", "SCONJ"
            if self.relations[verb] == "oc" and self.words[opener] not in ("dass", "daß", "ob"):
                self.relations[verb] = "mo"

    def form_after(self, auxiliary: int, verb: int) -> str:
        word, lemma = self.words[verb], self.lemmas[auxiliary]
        if self.lemmas[verb] in spelling.MODALS or not spelling.may_be_participle(word):
            return "INF"
        if lemma in ("haben", "sein") or not word.endswith("n") or spelling.is_participle(word):
            return "PP"
        if lemma != "werden":
            return "INF"
        # `wird erhalten` is a future or a passive. Only a finite present or `würde` is the first.
        form = self.words[auxiliary]
        if form.startswith(("wurde", "worden")) or auxiliary in self.auxiliary_of:
            return "PP"
        arguments = self.under(verb, "oa", "sb") + self.under(auxiliary, "oa", "sb")
        is_active = form.startswith("würde") or len(arguments) > 1 or spelling.takes_sein(word)
        if word == self.lemmas[verb] and is_active:
            return "INF"
        return "PP" if self.tags[verb].endswith("PP") or self._has_zu(auxiliary) else "INF"

    def check_form(self, verb: int) -> None:
        """A verb with no auxiliary is finite if it has a subject or a conjunction."""
        word = self.words[verb]
        if verb in self.auxiliary_of:
            is_state = self.lemmas[self.auxiliary_of[verb]] == "sein"
            if is_state and self.tags[verb] == "VVPP" and not spelling.takes_sein(word):
                self.tags[verb], self.relations[verb] = "ADJD", "pd"
            return
        if word in spelling.AUXILIARY_TENSES or verb in self.shared or self.tags[verb][2:] == "IMP":
            return
        if self._has_zu(verb) and word.endswith("n"):
            self.set_form(verb, "INF")
        elif spelling.is_participle(word):
            self.set_form(verb, "PP")
        elif not self._is_finite(verb) and self._must_be_finite(verb):
            self.set_form(verb, "FIN")

    def _must_be_finite(self, verb: int) -> bool:
        openers = [self.words[at] for at in self.under(verb, "cp")]
        if self.relations[verb] == "rc" or not _SUBORDINATORS.isdisjoint(openers):
            return True
        if self.under(verb, "sb"):  # a headline may lack its auxiliary: `Mann verhaftet`
            return bool(openers) or not (self.tags[verb].endswith("PP") and self._is_last(verb))
        first = self._first_conjunct(verb)
        return first is not None and self._is_finite(first) and not self.under(first, "oc")

    def check_relative_pronoun(self, stretch: list[int]) -> None:
        """`die` opens a relative clause if the finite verb comes last, and else is an article."""
        pronoun, *rest = stretch[self.tags[stretch[0]] == "APPR" :] or stretch
        if self.words[pronoun] not in _RELATIVE_PRONOUNS:
            return
        verbs = [at for at in rest if self._is_finite(at)] or list(filter(self._has_zu, rest[-1:]))
        if not verbs:
            return
        verb, opens = verbs[0], self._opens_sentence(stretch[0])
        is_last = self._is_last(verb) or self.tags[verb + 1].startswith(("APPR", "V"))
        is_relative = self.tags[pronoun] in _RELATIVE_TAGS
        if opens or not is_last or not self._is_finite(verb):
            if is_relative:
                self.tags[pronoun], self.features[pronoun] = "ART", ""
        elif self.heads[verb] != ROOT and self.relations[self.heads[verb]] != "cd":
            if not is_relative and not self._is_subordinate(verb, stretch):
                return
            self.relations[verb] = "rc"
            if not is_relative:
                self.tags[pronoun], self.features[pronoun] = "PRELS", "PronType=Rel"
                self.subordinate(pronoun, verb, "mo" if pronoun > stretch[0] else "sb")
            if pronoun not in self.below(verb):
                self.subordinate(pronoun, verb, "oa" if self.under(verb, "sb") else "sb")

    def _is_subordinate(self, verb: int, stretch: list[int]) -> bool:
        """In `die Polizei ermittelt` the verb is last, but second too, as in a main clause."""
        if verb != stretch[-1] or verb == stretch[1]:  # `das heißt`
            return False
        if self.relations[verb] == "cj" or self.under(verb, "cp"):
            return False
        before = [at for at in self.dependents[verb] if at in stretch]
        return self.relations[verb] == "rc" or len(before) > 1 or bool(self.under(verb, "oc"))

    def check_relative_clause(self, verb: int) -> None:
        if self.relations[verb] != "rc":
            return
        words = sorted(self.below(verb))
        opener = next((at for at in words if self.tags[at].startswith(("PREL", "PW"))), None)
        on_verb = self.is_verb(self.heads[verb])
        if opener is None or opener > verb:
            if not any(tag in _RELATIVE_TAGS for tag in self.tags[:verb]):
                self.relations[verb] = "oc"
        elif self.words[opener] in _COMMENTS and on_verb:
            self.relations[verb] = "mo"

    def check_arguments(self, at: int) -> None:
        """A clause has one subject, and an accusative of time is no object."""
        for word in self.under(at, "oa"):
            pointed_at = self.words[word - 1].startswith(
                ("letzt", "nächst", "dies", "jede", "verg")
            )
            if pointed_at and self.words[word] in _TIMES:
                self.relations[word] = "mo"
        subjects = [word for word in self.under(at, "sb") if not self.is_verb(word)]
        if not self.is_verb(at):
            if not self.under(at, "cp", "pd") and self.relations[at] == "nk":
                for word in subjects:
                    self.relations[word] = "nk"
            return
        if len(subjects) < 2:
            return
        first, second = subjects[:2]
        main = next((verb for verb, each in self.auxiliary_of.items() if each == at), at)
        takes_object = self.lemmas[at] != "sein" and not self.under(main, "oa", "pd")
        is_passive = self.lemmas[at] == "werden" and self.tags[main].endswith("PP")
        if self.words[first] == "es" and (is_passive or not takes_object):
            self.relations[first] = "ep"
        else:
            apart = not _BREAKS.isdisjoint(self.words[min(at, second) : max(at, second)])
            self.relations[second] = "app" if apart or is_passive or not takes_object else "oa"
