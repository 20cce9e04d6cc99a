"""The options of `run_pair_tests`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from transect.authoring.settings import SourceSettings
from transect.settings import Option


@dataclass(frozen=True)
class RegressionSettings(SourceSettings):
    corpora: Annotated[
        Sequence[str], Option("Only this corpus of tests.json. Repeatable.", "NAME", "--corpus -c")
    ] = ()
    direction: Annotated[str | None, Option("Only the corpora of this mode.", "SRC-TGT")] = None
    lines: Annotated[
        Sequence[int], Option("Only this line of the corpus. Repeatable.", "N", "--line", least=1)
    ] = ()
    accept: Annotated[bool, Option("Record the outputs as expected.")] = False
    gold: Annotated[bool, Option("Accept outputs, and make them gold where a test has none.")] = (
        False
    )
