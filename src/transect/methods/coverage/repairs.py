"""Corrects the English parser where grammar rules out its reading. Treebanks are left alone.

The rules were written from the parser's mistakes on the development set of the English Web
Treebank, and on unannotated news and WMT text.
"""

from transect.language.syntax import ROOT, Tree, word_set
from transect.methods.coverage.draft import Draft

_VERB_TAGS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"})
_FINITE_TAGS = frozenset({"VBD", "VBP", "VBZ", "MD"})
_AUXILIARY = ("aux", "auxpass")
_SUBJECT = ("nsubj", "nsubjpass", "expl", "csubj")
_DEPENDENT_CLAUSE = word_set(
    "acl advcl appos attr ccomp conj csubj csubjpass dep dobj nsubj parataxis pcomp pobj"
)
_RELATIVE_PRONOUNS = frozenset({"which", "who", "whom", "whose"})
_FUSED_PRONOUNS = frozenset({"what", "whatever", "whoever", "whichever"})
# After these, a wh-clause reports a question: "I wonder what he wants".
_TAKE_QUESTIONS = word_set(
    "ask care check clear clue consider decide determine discover discuss doubt explain figure "
    "find forget guess idea imagine inquire investigate know learn matter question realise "
    "realize regardless remember reveal see show sure tell think unclear understand unsure wonder"
)
# With no agent, these describe a state: "she is interested".
_STATES = word_set(
    "accustomed amazed annoyed ashamed bored complicated concerned crowded delighted depressed "
    "embarrassed excited gone inclined interested involved outdated pleased relieved rid "
    "satisfied scared thrilled tired upset worried"
)
# These describe their subject when they have no object: "the film is boring".
_QUALITIES = word_set(
    "alarming amazing amusing annoying appalling appealing astonishing boring challenging "
    "charming compelling concerning confusing convincing damaging daunting deafening demanding "
    "depressing devastating disappointing disturbing embarrassing encouraging entertaining "
    "exciting exhausting fascinating frightening frustrating humbling inspiring interesting "
    "intimidating lacking misleading missing outstanding overwhelming pending promising "
    "reassuring refreshing relaxing rewarding satisfying shocking stunning surprising tempting "
    "terrifying troubling upsetting welcoming willing worrying"
)
# These cannot act, so in "the aim is helping people" the -ing form is a gerund.
_ABSTRACTIONS = word_set(
    "aim alternative answer challenge difficulty goal hobby idea job key objective option part "
    "point priority purpose secret solution step task trick"
)
# These take a relative clause in which nothing is missing: "the day he left the city".
_CIRCUMSTANCES = word_set(
    "age day direction evening hour instant minute moment month morning night period place reason "
    "time way week weekend year"
)
_TAKE_TWO_OBJECTS = word_set("give hand lend offer owe pay sell send show teach")
_DEGREES = word_set("very too quite extremely rather pretty fairly most less least")
_PEOPLE = word_set("i you he she we they")
_AUXILIARIES = frozenset({"be", "have", "do", "get", "become"})
_AUXILIARY_LEMMAS = {
    "'s": "be",
    "’s": "be",
    "'re": "be",
    "’re": "be",
    "'m": "be",
    "’m": "be",
    "m": "be",
}
_AUXILIARY_LEMMAS |= {"'ve": "have", "’ve": "have", "ve": "have", "being": "be", "been": "be"}
_AUXILIARY_LEMMAS |= {"getting": "get", "having": "have"}


def repair(tree: Tree) -> Tree:
    draft = _Draft(tree)
    for at, relation in enumerate(tree.relations):
        if relation in _AUXILIARY or tree.tags[at] in _VERB_TAGS:
            draft.name_auxiliary(at)
    verbs = [at for at, tag in enumerate(draft.tags) if tag in _VERB_TAGS]
    for at in verbs:
        draft.rejoin_chain(at)
    for at in verbs:
        if draft.relations[at] not in _AUXILIARY:
            draft.check_chain(at)
            draft.check_relative(at)
    for at, word in enumerate(draft.words):
        if word in _RELATIVE_PRONOUNS or word == "where":
            draft.claim_clause(at)
        if word == "which":
            draft.release_comment(at)
    return draft.tree()


class _Draft(Draft):
    def name_auxiliary(self, verb: int) -> None:
        """The lemmatiser misses contractions, and takes every `'s` for `is`."""
        self.lemmas[verb] = _AUXILIARY_LEMMAS.get(self.words[verb], self.lemmas[verb])
        head = self.heads[verb]
        if self.relations[verb] not in _AUXILIARY:
            return
        if self.words[verb] in ("'s", "’s"):
            self.tags[verb] = "VBZ"
        lexical = self.tags[verb] != "MD" and self.pos[verb] == "VERB"
        spelled_out = self.words[verb].isalpha() and len(self.words[verb]) > 2
        if lexical and spelled_out and self.lemmas[verb] not in _AUXILIARIES:
            self.relations[verb] = "dep"
            return
        if self.tags[head] not in _VERB_TAGS and self.lemmas[verb] == "be" and verb < head:
            # Only a verb takes an auxiliary, whatever the tagger thought: "he was diving".
            ending = "ed" if self.relations[verb] == "auxpass" else "ing"
            if self.words[head].endswith(ending) and self.pos[head] == "ADJ":
                self.pos[head], self.tags[head] = "VERB", "VBN" if ending == "ed" else "VBG"
        later = [at for at in (*self.under(head, *_AUXILIARY), head) if at > verb]
        following = self.words[later[0]] if later else ""
        perfect = following in ("been", "got", "had", "become", "come", "gone", "happened") or (
            later == [head] and self.tags[head] == "VBN" and self.under(head, "dobj", "ccomp")
        )
        if self.words[verb] in ("'s", "’s") and perfect:
            self.lemmas[verb], self.relations[verb] = "have", "aux"
        elif self.words[verb] in ("'d", "’d"):
            had = bool(later) and self.tags[later[0]] in ("VBN", "VBD")
            self.lemmas[verb], self.tags[verb] = ("have", "VBD") if had else ("would", "MD")

    def rejoin_chain(self, verb: int) -> None:
        """Make an auxiliary of a `be` that was parsed as a copula before a participle."""
        if self.lemmas[verb] != "be" or self.relations[verb] in _AUXILIARY:
            return
        if self.under(verb, "expl"):
            return
        participles = [
            at
            for at in self.under(verb, "acomp", "attr")
            if at > verb
            and not self.under(at, "det", "poss")
            and not self.under(at, "compound", "npadvmod")
            and (self.tags[at] == "VBG" or self._has_agent(at))
        ]
        if not self.under(verb, "acomp", "attr", "prep", "ccomp", "csubj"):
            # With no predicate, `be` can only be an auxiliary: "many are no doubt hoping".
            participles += [
                at
                for at in self.under(verb, "advcl", "xcomp")
                if at > verb
                and self.tags[at] == "VBG"
                and not self.under(at, "mark", *_SUBJECT, *_AUXILIARY)
                and not {",", "here", "there", "out", "back"} & set(self.words[verb:at])
            ]
        # "Why is the city called Miramar?"
        arguments = self.under(verb, "nsubj", "attr", "acomp")
        if self.words[-1] == "?" and not self.under(verb, "acomp") and arguments[-1:] > [verb]:
            participles += [at for at in self.under(arguments[-1], "acl") if self.under(at, "oprd")]
        if participles:
            main = participles[0]
            self.attach(main, self.heads[verb], self.relations[verb])
            for at in list(self.dependents[verb]):
                self.attach(at, main, self.relations[at])
            self.attach(verb, main, "aux" if self.tags[main] == "VBG" else "auxpass")
            self.pos[main] = "VERB"

    def _has_agent(self, word: int) -> bool:
        after = self.under(word, "agent", "prep")
        return self.words[word].endswith(("ed", "en")) and any(
            self.words[at] == "by" for at in after
        )

    def check_chain(self, verb: int) -> None:
        auxiliaries = self.under(verb, *_AUXILIARY)
        if not auxiliaries:
            return
        last, word = auxiliaries[-1], self.words[verb]
        if self.tags[verb] == "VBD" and self.lemmas[last] in ("be", "have"):
            self.tags[verb] = "VBN"
        people = any(self.words[at] in _PEOPLE for at in self.under(verb, *_SUBJECT))
        finished = word in ("done", "finished") and people
        stative = (word in _STATES or finished) and not self._has_agent(verb)
        acts = self.under(verb, "dobj") or self.words[verb + 1 :][:1] == ["for"]
        graded = word.endswith("ing") and self.words[verb - 1] in _DEGREES
        quality = (word in _QUALITIES or graded) and not acts
        if self.lemmas[last] in ("be", "get") and (stative or quality):
            self.pos[verb], self.tags[verb], self.relations[last] = "ADJ", "JJ", "cop"
            return
        if self.tags[verb] == "VBG" and self.lemmas[last] == "be" and self._is_gerund(verb):
            self.attach(last, self.heads[verb], self.relations[verb])
            for at in [at for at in self.dependents[verb] if at < last]:
                self.attach(at, last, self.relations[at])
            self.attach(verb, last, "xcomp")
            return
        for at in self.under(verb, "auxpass"):
            if self.lemmas[at] == "have" or word == "been":
                self.relations[at] = "aux"
            elif self.lemmas[at] not in ("be", "get", "become") or at != last:
                self.relations[at] = "aux" if self.lemmas[at] == "be" else "dep"
            elif self.tags[verb] == "VBG":
                self.relations[at] = "aux"

    def _is_gerund(self, verb: int) -> bool:
        if self.words[verb] in ("going", "getting", "becoming", "being"):
            return False
        # A verb with a possessor or an article is used as a noun.
        return bool(self.under(verb, "poss", "det")) or any(
            self.lemmas[at] in _ABSTRACTIONS or self.tags[at] == "JJS"
            for at in self.under(verb, "nsubj")
        )

    def check_relative(self, verb: int) -> None:
        relation, head = self.relations[verb], self.heads[verb]
        chain = [*self.under(verb, *_AUXILIARY), verb]
        subjects = self.under(verb, *_SUBJECT)
        finite = any(self.tags[at] in _FINITE_TAGS for at in chain) or (
            bool(subjects) and self.tags[verb] == "VB" and len(chain) == 1
        )
        opener = self._opener(verb)
        if relation == "relcl":
            if self._follows_verb(verb, head):
                self.relations[verb] = "ccomp"
            elif opener is None and not (finite and subjects and self._lacks_a_phrase(verb, head)):
                self.relations[verb] = "acl"
        elif finite and subjects and head != ROOT and self._follows_circumstance(subjects[0], verb):
            self.relations[verb] = "relcl"
        elif relation == "acl" and opener is None:
            bare = finite and subjects and not self.under(verb, "mark", "ccomp", "xcomp")
            if bare and self._lacks_a_phrase(verb, head):
                self.relations[verb] = "relcl"
        elif (
            finite
            and relation in _DEPENDENT_CLAUSE
            and opener is not None
            and self._opens_relative(opener, verb, head)
        ):
            self.relations[verb] = "relcl"

    def _follows_verb(self, verb: int, noun: int) -> bool:
        """As in "complaints allege that...", or a result: "such a price that..."."""
        for that in self.under(verb, "mark", "nsubj"):
            if self.words[that] == "that" and len(self.under(verb, "mark", *_SUBJECT)) > 1:
                reported = self.heads[that - 1] == ROOT and self.pos[that - 1] == "VERB"
                such = any(self.words[at] == "such" for at in self.under(noun, "predet", "amod"))
                return reported or such
        return False

    def _follows_circumstance(self, subject: int, verb: int) -> bool:
        """As in "the year we met" and "all they want is", with no pronoun to open the clause."""
        before = min([subject, *self.below(subject)]) - 1
        if before < 0 or subject > verb or self.relations[verb] == "conj":
            return False
        if self.words[before] == "all":
            return self.lemmas[verb + 1 :][:1] == ["be"] and self.lemmas[verb] != "be"
        definite = before > 0 and self.words[before - 1] in ("the", "first", "next", "every")
        timely = self.lemmas[before] in ("time", "way", "reason", "moment", "year", "day")
        # "At the moment it appears..." only sets the scene.
        timely &= self.relations[before] != "pobj"
        return definite and timely and self.relations[verb] in ("ccomp", "advcl")

    def _lacks_a_phrase(self, verb: int, noun: int) -> bool:
        """Whether the noun could fill a gap in a clause that has no relative pronoun."""
        if noun > verb or (self.pos[noun] == "PROPN" and not self.under(noun, "det")):
            return False
        if self.lemmas[noun] in _CIRCUMSTANCES or self.under(verb, "xcomp", "dative"):
            return True
        if self.lemmas[verb] in _TAKE_TWO_OBJECTS:
            return True
        stranded = any(
            self.relations[at] in ("prep", "prt") and not self.dependents[at]
            for at in self.below(verb)
        )
        if any(self.words[at] in ("if", "because", "although") for at in self.under(verb, "mark")):
            return False
        phrases = self.under(verb, "dobj", "attr", "acomp")
        complete = any(self.tags[at] not in ("JJS", "RBS") for at in phrases) or (
            self.under(verb, "mark") and self.under(verb, "ccomp")
        )
        return stranded or not complete

    def claim_clause(self, pronoun: int) -> None:
        """A wh-pronoun right after a noun opens a relative clause, however that was attached."""
        before = pronoun - 1
        if before > 0 and self.pos[before] == "ADP" and self.words[pronoun] != "who":
            before -= 1
        hosts = (
            ("NOUN", "PROPN") if before == pronoun - 1 else ("NOUN", "PROPN", "NUM", "ADJ", "PRON")
        )
        if before < 0 or not (self.pos[before] in hosts or self.words[before] == ","):
            return
        if self.words[-1] == "?" or not _TAKE_QUESTIONS.isdisjoint(self.lemmas[:pronoun][-3:]):
            return
        verbs, at = [], self.heads[pronoun]
        while at != ROOT:
            if self.relations[at] == "relcl":
                return
            if at > pronoun and self.tags[at] in _VERB_TAGS:
                verbs.append(at)
            at = self.heads[at]
        if not verbs:
            return
        verb = verbs[0]
        if self.heads[verb] == ROOT:  # then the main verb was hung on the relative clause
            earlier = [at for at in self.under(verb, "ccomp", "advcl") if at < pronoun]
            if not earlier or self.words[pronoun] == "where":
                return
            self.attach(earlier[-1], ROOT, "root")
            self.attach(verb, earlier[-1], "relcl")
        self.relations[verb] = "relcl"

    def release_comment(self, which: int) -> None:
        """In "he left, which surprised us", the clause comments on a clause and not on a noun."""
        verb = self.heads[which]
        if self.relations[verb] != "relcl" or self.words[:which][-1:] not in ([","], ["("]):
            return
        on_clause = self.pos[self.heads[verb]] in ("VERB", "AUX", "ADJ")
        infers = self.lemmas[verb] == "mean" or self.words[verb + 1 :][:1] == ["why"]
        if self.relations[which] == "nsubj" and (on_clause or infers):
            self.relations[verb] = "advcl"

    def _opener(self, verb: int) -> int | None:
        """The wh-word or pronoun `that` at the start of the verb's clause."""
        for at in self.dependents[verb]:
            if at < verb and self.tags[at][0] == "W" and self.relations[at] != "mark":
                return at
        first = verb
        while before := [
            at
            for at in self.dependents[first]
            if at < first and self.relations[at] not in ("punct", "cc")
        ]:
            first = before[0]
        for at in range(first, min(first + 4, verb)):
            if self.tags[at][0] == "W" and self.relations[at] != "mark":
                return at
            if self.words[at] == "that" and self.relations[at] in ("nsubj", "nsubjpass", "dobj"):
                return at
            if self.pos[at] != "ADP" and "of" not in self.words[at + 1 : at + 3]:
                break
        # The wh-word may belong to a verb further down, as in "what he wants to do".
        return first - 1 if first and self.words[first - 1] in _FUSED_PRONOUNS else None

    def _opens_relative(self, opener: int, verb: int, head: int) -> bool:
        word = self.words[opener]
        if opener == 0 and word not in _FUSED_PRONOUNS:
            return False
        governor = self.heads[head] if self.relations[verb] == "pcomp" else head
        before = self.lemmas[opener - 1] if opener else ""
        if before in _TAKE_QUESTIONS or (head < verb and self.lemmas[governor] in _TAKE_QUESTIONS):
            return False
        if word in _FUSED_PRONOUNS:
            inverted = any(at > verb for at in self.under(verb, "nsubj"))
            inverted |= self.under(verb, *_AUXILIARY)[:1] == [opener + 1] and (
                self.relations[opener] not in _SUBJECT
            )
            reported = self.relations[verb] == "conj" or (
                self.relations[verb] == "ccomp" and verb < head
            )
            return not (inverted or reported or self.relations[opener] == "det" or head == ROOT)
        after_noun = self.pos[opener - 1] in ("NOUN", "PROPN")
        if word == "that":
            subjects = [self.words[at] for at in self.under(head, "nsubj")]
            if self.lemmas[head] == "be" and subjects == ["it"]:  # a cleft: "it was John that left"
                return False
            # No conjunction opens the clause, so only a relative `that` can tie it to the rest.
            adrift = self.relations[verb] == "advcl" and not self.under(verb, "mark", "advmod")
            return after_noun or self.relations[verb] == "acl" or (adrift and head < opener)
        return word in _RELATIVE_PRONOUNS and before == "("
