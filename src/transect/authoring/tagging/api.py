"""Train a part-of-speech tagger."""

from itertools import chain
from pathlib import Path
from typing import Any

from transect.authoring.settings import TaggerSettings
from transect.authoring.tagging.tagset import read_tagset
from transect.authoring.tagging.texts import Texts, direction_beside
from transect.authoring.tagging.training import Training, train
from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.output import require_new
from transect.corpus.text import PathLike
from transect.engine.collection import collection_paused
from transect.engine.pairs import find_mode
from transect.engine.shallow.installed import installed_modes
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.plan import plan_sources
from transect.errors import TransectError
from transect.settings import takes_settings


@takes_settings(TaggerSettings)
@applies_file_options
def train_tagger(
    tagset: PathLike,
    output: PathLike,
    *,
    overwrite: bool = False,
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> Training:
    """Train a tagger for a `.tsx` file on files of tagged text, raw text or both.

    The analyser is that of `pair`, or else of the pair in the `.tsx` file's folder.
    """
    chosen = TaggerSettings(**settings)
    tagged, untagged, test = chosen.tagged, chosen.untagged, chosen.test
    text, words = chosen.text, chosen.words
    require_new([output], [tagset, tagged, untagged, test, *text, *words])
    labels = read_tagset(tagset)
    texts = Texts(lambda: _analysing_pair(chosen, Path(tagset)))
    with collection_paused():
        return train(
            labels,
            () if tagged is None else texts.tagged(tagged, untagged),
            chain.from_iterable(map(texts.raw, text)),
            chain.from_iterable(map(texts.raw, words)),
            chosen.iterations,
            Path(output),
            None if test is None else texts.tagged(test, None),
        )


def _analysing_pair(settings: TaggerSettings, tagset: Path) -> ShallowPair:
    """Only the stages before the tagger, whose own model need not exist yet."""
    pair, direction = settings.pair, settings.direction
    if pair is None and (direction := direction or direction_beside(tagset)):
        pair = tagset.absolute().parent
    if pair is None:
        raise TransectError("this text needs an analyser. Name its pair with `pair`.")
    mode = find_mode(pair, direction)
    programs = [command.program for command in mode.commands]
    end = programs.index("apertium-tagger") if "apertium-tagger" in programs else 1
    mode, folders = mode._replace(commands=mode.commands[:end]), settings.folders
    if pair not in installed_modes() and any(Path(pair).glob("*.*dix")):
        folders.append(Path(pair))
    return ShallowPair(*plan_sources(mode, folders)) if folders else ShallowPair(mode)
