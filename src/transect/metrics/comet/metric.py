"""`comet[:ID_OR_DIR][@PRECISION]`. Scores are saved, so each output is paid for once."""

import base64
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from transect.corpus.answer_log import AnswerLog, digest
from transect.corpus.testset import TestSet
from transect.errors import MissingExtraError, TransectError
from transect.language.hub import fingerprint
from transect.metrics.comet.checkpoint import REGRESSION, UNIFIED, open_checkpoint
from transect.metrics.means import MeanMetric, Numbers
from transect.parallel import batched
from transect.progress import progress

if TYPE_CHECKING:
    from transect.metrics.comet.model import CometModel, Vectors

DEFAULT_MODEL = "Unbabel/wmt22-comet-da"
PRECISIONS = ("float32", "bfloat16", "float16")

_LIBRARIES = ("huggingface_hub", "tokenizers", "torch", "yaml")
_OUTPUTS_SAVED_TOGETHER = 512

Inputs = tuple[str, ...]
"""An output, then whichever of its source and its reference the model reads."""


class Comet(MeanMetric):
    name = "comet"
    kind = "learned"

    def __init__(self, spec: str = "") -> None:
        if not all(map(find_spec, _LIBRARIES)):
            raise MissingExtraError("comet", "neural")
        model, _, self._precision = spec.rpartition("@")
        if self._precision not in PRECISIONS:
            if "@" in spec and not Path(spec).expanduser().exists():
                raise TransectError(f"comet's precision is one of {', '.join(PRECISIONS)}.")
            model, self._precision = spec, PRECISIONS[0]
        self._checkpoint = checkpoint = open_checkpoint(model or DEFAULT_MODEL)
        self.variant = checkpoint.short_name
        if self._precision != PRECISIONS[0]:
            self.variant += f"@{self._precision}"
        self._reads = checkpoint.inputs
        is_flexible = checkpoint.kind == UNIFIED and len(self._reads) == 2
        self.needs_sources = "src" in self._reads and not is_flexible
        self.needs_references = "ref" in self._reads and not is_flexible

    @property
    def signature(self) -> str:
        inputs = "+".join(self._reads)
        return f"model:{self._checkpoint.label}|inputs:{inputs}|precision:{self._precision}"

    def check(self, test_set: TestSet) -> None:
        if self._checkpoint.kind == REGRESSION and not test_set.references:
            raise TransectError(
                f"{self._checkpoint.label} needs a reference translation. Without one, name a "
                "model that does not, such as comet:Unbabel/wmt22-cometkiwi-da."
            )
        super().check(test_set)
        if test_set.sources is None and not test_set.references:
            raise TransectError("comet needs the source text or a reference translation.")
        _ = self._weights_file

    def read(self, test_set: TestSet) -> None:
        super().read(test_set)
        given = {"src": test_set.sources is not None, "ref": bool(test_set.references)}
        self._reads = [side for side in self._checkpoint.inputs if given[side]]
        weights = fingerprint([self._weights_file])
        self._identity = [weights, str(self._checkpoint.declared), self._precision, self._reads]
        self._scores_log = AnswerLog(f"comet-{self.variant}", self._identity)
        vars(self).pop("_vectors_log", None)

    def score_segments(
        self, sources: list[str], outputs: list[str], references: list[str]
    ) -> Numbers:
        sides = {"src": sources, "ref": references}
        rows = list(zip(outputs, *(sides[side] for side in self._reads), strict=True))
        keys, saved = list(map(digest, rows)), self._scores_log.answers
        new = {key: row for key, row in zip(keys, rows, strict=True) if key not in saved}
        with progress("COMET", len(new)) as advance:
            for batch in batched(new, _OUTPUTS_SAVED_TOGETHER):
                score = self._joined if self._checkpoint.kind == UNIFIED else self._apart
                scores = score([new[key] for key in batch])
                if not np.isfinite(scores).all():
                    raise TransectError(f"comet gives no finite scores in {self._precision}.")
                self._scores_log.save(dict(zip(batch, scores, strict=True)))
                advance(len(batch))
        return [saved[key] for key in keys]

    def _joined(self, rows: Sequence[Inputs]) -> list[float]:
        """With source and reference, it is the mean of the scores on each and on both."""
        views = [(0, 1), (0, 2), (0, 1, 2)] if len(self._reads) == 2 else [(0, 1)]
        groups = [[row[at] for at in view] for row in rows for view in views]
        scores = self._model.estimate(self._model.embed_joined(groups))
        return list(np.reshape(scores, (len(rows), -1)).mean(axis=1).tolist())

    def _apart(self, rows: Sequence[Inputs]) -> list[float]:
        vectors = self._vectors([row[0] for row in rows], [t for row in rows for t in row[1:]])
        output, *others = (np.array([vectors[t] for t in side]) for side in zip(*rows, strict=True))
        # The head takes the reference, where there is one, before the source.
        features = [output, others[-1]]
        for other in reversed(others):
            features += [output * other, abs(output - other)]
        return self._model.estimate(np.hstack(features))

    def _vectors(self, outputs: Sequence[str], shared: Sequence[str]) -> "dict[str, Vectors]":
        """Those of sources and references are saved, since every later system needs them again."""
        log, keys = self._vectors_log, {text: digest(text) for text in shared}
        vectors = {
            text: np.frombuffer(base64.b64decode(log.answers[key]), "<f4")
            for text, key in keys.items()
            if key in log.answers
        }
        new = [text for text in dict.fromkeys([*shared, *outputs]) if text not in vectors]
        vectors.update(zip(new, self._model.embed(new), strict=True))
        packed = {
            keys[t]: base64.b64encode(vectors[t].astype("<f4").tobytes()).decode()
            for t in new
            if t in keys
        }
        if packed:
            log.save(packed)
        return vectors

    @cached_property
    def _vectors_log(self) -> AnswerLog:
        """One for each test set, as vectors are large and a log is read whole."""
        texts = list(self._sources), list(self._references)
        return AnswerLog(f"comet-{self.variant}-vectors", [self._identity, texts])

    @cached_property
    def _weights_file(self) -> Path:
        return self._checkpoint.weights_file()

    @cached_property
    def _model(self) -> "CometModel":
        """Loaded only if some score is not saved."""
        from transect.metrics.comet.model import CometModel

        return CometModel(self._checkpoint, self._weights_file, self._precision)
