"""The methods of an evaluation, in the order in which they run."""

from transect.methods.checks.step import CHECKS
from transect.methods.comparison.ranking import RANKING
from transect.methods.coverage.step import COVERAGE
from transect.methods.rulebase.step import BLAME, UNKNOWN_WORDS
from transect.methods.suites.step import SUITE
from transect.settings import Settings
from transect.studies.people_step import PEOPLE

METHODS = (CHECKS, RANKING, PEOPLE, SUITE, UNKNOWN_WORDS, COVERAGE, BLAME)
METHOD_SETTINGS: tuple[type[Settings], ...] = tuple(method.settings for method in METHODS)
