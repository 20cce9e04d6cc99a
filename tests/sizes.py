"""Long checks that also run in a short form with the other tests."""

import pytest


def short_and_long(names, short, *long):
    """Parametrise a test. Only `make accept` runs the `long` cases."""
    cases = [pytest.param(*case, marks=pytest.mark.accept) for case in long]
    return pytest.mark.parametrize(names, [pytest.param(*short), *cases])
