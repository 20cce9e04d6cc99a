"""`--system` and the options that go with it, for any command that runs systems."""

from transect.cli.groups import option_groups
from transect.evaluation.inputs import SystemChoice as SystemChoice

takes_systems = option_groups(systems=SystemChoice)
"""Decorates a command, whose `systems: SystemChoice` parameter then stands for those options."""
