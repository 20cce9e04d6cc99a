"""An option is declared once, and a mistake is named as the user wrote it."""

import inspect

import pytest

import transect as package

MISTAKES = [
    ({"seed": -1}, ["--seed", "-1"], "`seed` must be 0 or more", "--seed must be 0 or more"),
    ({"fail_below": "x"}, ["--fail-below", "x"], "`fail_below` takes", "--fail-below takes"),
    (
        {"fail_if_worse": True},
        ["--fail-if-worse"],
        "`fail_if_worse` needs",
        "--fail-if-worse needs",
    ),
]


@pytest.mark.parametrize(("settings", "flags", "in_python", "in_a_shell"), MISTAKES)
def test_python_is_told_the_parameter_and_a_shell_the_flag(
    transect, write, settings, flags, in_python, in_a_shell
):
    with pytest.raises(package.TransectError, match=in_python):
        package.score(["a"], ["a"], **settings)
    file = write("a.txt", ["a"])
    assert in_a_shell in transect("score", file, "-r", file, *flags, status=2).stderr


def test_a_misspelt_setting_is_named():
    with pytest.raises(package.TransectError, match="Did you mean `metrics`"):
        package.evaluate([["a"]], ["a"], metric="bleu")


def test_help_lists_the_settings():
    assert inspect.signature(package.evaluate).parameters["rank_by"].default is None
    assert "resamples: At least this many." in package.score.__doc__
