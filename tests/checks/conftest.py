import pytest

import transect


@pytest.fixture
def found():
    """found(source, output) is the findings on one segment."""

    def run(source, output, langs="en-de", reference=None, **settings):
        references = None if reference is None else [reference]
        checks = transect.check([output], [source], references=references, langs=langs, **settings)
        return checks.systems[0].findings

    return run


@pytest.fixture
def kinds(found):
    """kinds(source, output) is a list such as ["error number"]."""
    return lambda *given, **more: [f"{f.severity} {f.kind}" for f in found(*given, **more)]
