"""Learn for an Apertium pair, and write the result as a patch, a folder or both."""

from collections.abc import Mapping, Sequence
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
    directions_tested,
    fails_in_a_copy,
    fails_in_own_files,
    without_breakers,
)
from transect.authoring.learning.shallow.trials import Drafts, Version
from transect.authoring.learning.shallow.writing import described
from transect.authoring.learning.wordlists import Article
from transect.authoring.regression.corpora import has_tests
from transect.authoring.regression.sentences import sentences_in_tests
from transect.corpus.output import replacing, require_replaceable
from transect.engine.shallow.installed import folder_modes, mode_in_folder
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
        is_tested = "bilingual" in own.sources and has_tests(own.home)
        self._tests = sentences_in_tests(own.home, pair.name) if is_tested else []
        keeps_tests = is_tested and (own.is_described or not self._copier)
        self._tested = directions_tested(own.home, sources) if keeps_tests else []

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
            notes += self._keep_tests_passing()
            counts = self._write_folder()
            patches = self._write_patches(self._patch) if self._patch else {}
        notes += self._notes_on(counts)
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
            patches,
            self._pair.name if self._out and len(folder_modes(self._out)) > 1 else None,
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

    def _keep_tests_passing(self) -> list[str]:
        """Trials saw each proposal alone, and only the last step of this direction's tests."""
        learner = self._learner
        kept = learner.additions
        for direction in self._tested if kept.size else ():
            breaks = (
                fails_in_a_copy(self._write_standalone, direction, self._sources)
                if self._copier
                else fails_in_own_files(self._own, direction, self._sources)
            )
            kept = without_breakers(kept, breaks)
        late = learner.additions.size - kept.size
        if late:
            learner.replace_additions(kept, "without those that break a test")
        if refused := late + learner.refused_by_tests:
            return [f"Left out for changing a regression test: {counted(refused, 'proposal')}."]
        return []

    def _write_standalone(self, additions: Additions, out: Path) -> dict[str, int]:
        assert self._copier
        folder, _, counts = self._copier.copy(out, additions, self._definition)
        if self._own.is_described:
            self._own.copy_beneath(folder)
        else:
            folder.save()
        return counts

    def _write_folder(self) -> dict[str, int]:
        """If one was asked for. Gives how many rules each file gained."""
        additions = self._learner.additions
        if self._out and self._copier:
            return self._write_standalone(additions, self._out)
        if self._out:
            self._own.copy(additions, self._out)
        return self._own.counts(additions)

    def _write_patches(self, patch: Path) -> dict[str, str]:
        """Gives those that are not empty, by the folder to apply each in."""
        patches, files = self._own.patches(self._learner.additions), self._own.patch_files(patch)
        for root, path in files.items():
            # An earlier run's patch for a language must not pass for part of this one.
            if root in patches or path == patch or path.exists():
                with replacing(path) as draft:
                    draft.write_bytes(patches.get(root, b""))
        return {str(root): str(path) for root, path in files.items() if root in patches}

    def _notes_on(self, counts: Mapping[str, int]) -> list[str]:
        notes = []
        if not counts:
            outcome = "the patch is empty" if self._patch else "the folder holds the pair as it was"
            notes.append(f"Nothing was found that helps, so {outcome}.")
        if beside := [name for name in counts if name.endswith(".added.dix")]:
            notes.append(
                f"Dictionaries whose source was not given are unchanged. Their new entries are in "
                f"{', '.join(beside)}."
            )
        return notes
