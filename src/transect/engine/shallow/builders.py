"""Making each kind of native stage from its command. `stage_table` says which is which."""

from typing import NamedTuple

from transect.engine.shallow.analysis import Analyser
from transect.engine.shallow.anaphora import Anaphora
from transect.engine.shallow.bilingual import Bilingual
from transect.engine.shallow.generation import FormLister, Generator
from transect.engine.shallow.lexical_selection import Selector
from transect.engine.shallow.loader import Loader
from transect.engine.shallow.modes import Command
from transect.engine.shallow.postgeneration import Postgenerator
from transect.engine.shallow.posttransfer import single_spaced
from transect.engine.shallow.pretransfer import Pretransfer
from transect.engine.shallow.separable import Separable
from transect.engine.shallow.stream import Stage
from transect.engine.shallow.tagger.model import load_tagger
from transect.engine.shallow.tagger.stage import Tagger
from transect.engine.shallow.transducer import Transducer
from transect.engine.shallow.transfer.stage import compiled_long_ago


class Setup(NamedTuple):
    """Everything that a stage is made from."""

    command: Command
    loader: Loader
    marks: bool = False
    preferences: tuple[str, ...] = ()
    """The grammar variables that are set at the start of each segment."""

    @property
    def path(self) -> str:
        return self.command.files[0]

    def has(self, letter: str) -> bool:
        """Whether the command has this option."""
        return letter in self.command.letters

    def transducer(self, keep_capitals: bool = False) -> Transducer:
        automaton = self.loader.dictionary(self.path)
        return Transducer(automaton, fold_case=not self.has("c"), keep_capitals=keep_capitals)


def analysis(setup: Setup) -> Stage:
    return Analyser(setup.transducer(), dictionary_case=setup.has("w"), compounds=setup.has("e"))


def grammar(setup: Setup) -> Stage:
    from transect.engine.shallow.grammar.readings import Format
    from transect.engine.shallow.grammar.stage import Disambiguator
    from transect.engine.shallow.grammar.tags import UnsupportedFeatureError

    try:
        indexed = setup.loader.grammar(setup.path)
    except UnsupportedFeatureError:
        return installed_program(setup)
    return Disambiguator(indexed, Format(*map(setup.has, "w1ng")), setup.preferences)


def hmm_tagger(setup: Setup) -> Stage:
    return Tagger(load_tagger(setup.path), show_surface=setup.has("p"))


def perceptron_tagger(setup: Setup) -> Stage:
    from transect.engine.shallow.tagger.features import UnknownProgramError
    from transect.engine.shallow.tagger.perceptron import PerceptronTagger
    from transect.engine.shallow.tagger.perceptron_model import load_perceptron

    try:
        return PerceptronTagger(load_perceptron(setup.path))
    except UnknownProgramError:
        return installed_program(setup)


def installed_program(setup: Setup) -> Stage:
    from transect.engine.shallow.external import ExternalStage

    return ExternalStage(setup.command, setup.marks, setup.preferences)


def pretransfer(setup: Setup) -> Stage:
    return Pretransfer(split_compounds=setup.has("e"))


def separable(setup: Setup) -> Stage:
    return Separable(setup.loader.dictionary(setup.path), dictionary_case=setup.has("w"))


def bilingual(setup: Setup) -> Stage:
    return Bilingual(setup.transducer())


def selection(setup: Setup) -> Stage:
    return Selector(setup.loader.selection(setup.path))


def anaphora(setup: Setup) -> Stage:
    return Anaphora(setup.loader.anaphora(setup.path))


def transfer(setup: Setup) -> Stage:
    stage = setup.loader.transfer(setup.path, setup.has("b"))
    if any(map(compiled_long_ago, setup.command.files[1:])):
        stage.clip_attributes(first_listed=True)
    return stage


def posttransfer(setup: Setup) -> Stage:
    return single_spaced


def generation(setup: Setup) -> Stage:
    marks = setup.marks if setup.has("$") else setup.has("g")
    if setup.has("b"):
        return FormLister(setup.transducer(), marks)
    return Generator(setup.transducer(), marks, setup.command.most_results)


def postgeneration(setup: Setup) -> Stage:
    return Postgenerator(setup.transducer(keep_capitals=True), keep_marks=not setup.has("p"))
