"""Learn for an Apertium pair, and write the result as a patch, a folder or both."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from transect.authoring.assembly.folder import require_empty
from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.result import Learned
from transect.authoring.learning.shallow.additions import Additions
from transect.authoring.learning.shallow.copying import PairCopier
from transect.authoring.learning.shallow.learner import Learner
from transect.authoring.learning.shallow.own_files import OwnFiles
from transect.authoring.learning.shallow.regression_guard import (
    changes_outputs,
    fails_tests,
    without_breakers,
)
from transect.authoring.learning.shallow.trials import Drafts, Version
from transect.authoring.learning.shallow.writing import described
from transect.authoring.learning.wordlists import Article
from transect.authoring.regression.corpora import has_tests, read_corpora
from transect.authoring.regression.sentences import sentences_in_tests
from transect.corpus.output import replacing, require_replaceable
from transect.engine.shallow.installed import mode_in_folder
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.plan import plan_sources
from transect.engine.shallow.transducer import forget_paths
from transect.errors import TransectError
from transect.report.numbers import counted

# At the low BLEU of such pairs, a larger share pays for dropping prepositions and pronouns.
_BLEU_SHARE = 0.15
# Each round's transfer rules build on the last one's. A pair's own files get none of those.
_ROUNDS = 2
_NEEDING_A_SOURCE = {
    "analysis": "words for the analyser",
    "generation": "words for the generator",
    "choices": "selection rules",
}


class Improvement:
    """The pair itself is only read. Faults in the destinations show before the work."""

    def __init__(
        self, pair: ShallowPair, sources: Sequence[Path], out: Path | None, patch: Path | None
    ) -> None:
        if not {"bilingual", "generation"} <= set(pair.stage_names):
            raise TransectError(
                f"{pair.name} cannot learn: that needs a bilingual dictionary run by lt-proc -b "
                f"and a generator run by lt-proc -g. It has {', '.join(pair.stage_names)}."
            )
        self._pair, self._sources, self._out, self._patch = pair, sources, out, patch
        self._own = own = OwnFiles(pair)
        if patch:
            if "bilingual" not in own.sources:
                raise TransectError(
                    f"`patch` needs the source of {pair.name}'s bilingual dictionary. "
                    "Give the pair's folder, or name it with `sources`."
                )
            require_replaceable(own.patch_files(patch).values())
        self._copier = None if patch or own.has_own_build else PairCopier(pair)
        if out and self._copier:
            self._copier.copy(out, Additions(), lambda *_: [])
        elif out:
            require_empty(out)
        self._has_tests = "bilingual" in own.sources and has_tests(own.home)
        self._tests = sentences_in_tests(own.home, pair.name) if self._has_tests else []

    def learn(
        self,
        articles: Sequence[Article],
        training: Corpus,
        held_out: Corpus,
        rounds: int | None,
        jobs: int,
    ) -> Learned:
        forget_paths(self._pair.stages(span=slice(1))[0].run)  # from checking the corpus
        training, held_out = (
            replace(c, bleu_share=_BLEU_SHARE, merges_near_repeats=True)
            for c in (training, held_out)
        )
        with TemporaryDirectory() as scratch:
            self._scratch = (Path(scratch, str(number)) for number in count())
            drafts = Drafts(self._copied if self._copier else self._edited, self._pair.loader)
            parts = {*self._own.sources, *(PairCopier.PARTS if self._copier else ())}
            self._learner = learner = Learner(drafts, parts, self._tests, training, held_out, jobs)
            notes = learner.add_dictionary(articles) if articles else []
            if training:
                learner.learn_from_corpus(rounds or (_ROUNDS if self._copier else 1))
            if not self._copier:
                learner.finish()
            notes += self._keep_tests_passing(drafts)
            counts = self._write(notes)
        if lacking := [what for part, what in _NEEDING_A_SOURCE.items() if part not in parts]:
            notes.append(f"Not proposed, as the pair has no source for them: {', '.join(lacking)}.")
        return Learned(
            self._pair.name,
            str(self._out) if self._out else None,
            learner.additions.size,
            counts,
            len(training),
            len(held_out),
            learner.scores.stages,
            notes,
            str(self._patch) if self._patch else None,
            list(described(learner.additions)),
        )

    def _edited(self, additions: Additions) -> Version:
        files = {role: source.document.path.name for role, source in self._own.sources.items()}
        loader = self._own.edited_loader(self._pair, additions, is_draft=True)
        return Version(self._pair.mode, loader, files)

    def _copied(self, additions: Additions) -> Version:
        """The pair as it would be read from the finished folder."""
        assert self._copier
        folder, files, _ = self._copier.copy(next(self._scratch), additions, self._definition)
        folder.save()
        mode, loader = plan_sources(mode_in_folder(folder.path, None), [folder.path])
        return Version(mode._replace(preferences=self._pair.mode.preferences), loader, files)

    def _definition(self, stage: str, paradigm: str) -> list[str]:
        return self._learner.definition(stage, paradigm)

    def _keep_tests_passing(self, drafts: Drafts) -> list[str]:
        """Trials saw each proposal alone, and only the last step of this direction's tests."""
        learner = self._learner
        kept = learner.additions
        if self._tests and self._copier:
            kept = without_breakers(kept, changes_outputs(self._tests, drafts.of))
        elif self._has_tests and not self._copier and kept.size:
            for direction in dict.fromkeys(c.mode for c in read_corpora(self._own.home).runnable):
                kept = without_breakers(kept, fails_tests(self._own, direction, self._sources))
        late = learner.additions.size - kept.size
        if late:
            learner.replace_additions(kept, "without those that break a test")
        if refused := late + learner.refused_by_tests:
            return [f"Left out for changing a regression test: {counted(refused, 'proposal')}."]
        return []

    def _write(self, notes: list[str]) -> dict[str, int]:
        """Gives how many rules each file gained, and adds to the `notes`."""
        additions, own = self._learner.additions, self._own
        if self._copier and self._out:
            folder, _, counts = self._copier.copy(self._out, additions, self._definition)
            if own.is_described:
                own.copy_beneath(folder)
            else:
                folder.save()
        else:
            counts = own.counts(additions)
            if self._out:
                own.copy(additions, self._out)
        for root, patch in own.patches(additions).items() if self._patch else ():
            assert self._patch
            path = own.patch_files(self._patch)[root]
            with replacing(path) as draft:
                draft.write_bytes(patch)
            if root != own.home:
                notes.append(f"{root.name} lies outside the pair, so its patch is {path}.")
        if not counts:
            outcome = "the patch is empty" if self._patch else "the folder holds the pair as it was"
            notes.append(f"Nothing was found that helps, so {outcome}.")
        if beside := [name for name in counts if name.endswith(".added.dix")]:
            notes.append(
                f"Dictionaries whose source was not given are unchanged. Their new entries are in "
                f"{', '.join(beside)}."
            )
        return counts
