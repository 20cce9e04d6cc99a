import pytest

from transect.systems.opening import open_systems
from transect.systems.options import SystemOptions
from transect.systems.running import run_systems


@pytest.fixture(autouse=True)
def no_long_waits(short_minutes):
    pass


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "outputs"


@pytest.fixture
def run(saved):
    """run(spec, sources, **options) is the system's run; a list of specs gives a list."""

    def run(specs, sources, languages="en-de", documents=None, finish=True, **options):
        systems = open_systems(specs, SystemOptions(languages=languages, **options))
        runs = run_systems(systems, sources, documents=documents, folder=saved, finish=finish)
        return runs[0] if isinstance(specs, str) else runs

    return run
