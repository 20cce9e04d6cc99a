"""Every example in the README and the docs is run, in a folder with a copy of `examples`."""

import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import transect
from transect.cli.main import COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RUNNERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def blocks(page, *kinds):
    return [(kind, text) for kind, text in BLOCK.findall(page.read_text()) if kind in kinds]


def pages_with(*kinds):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, *kinds)]


@pytest.mark.parametrize("page", pages_with(*RUNNERS))
def test_the_examples_run(page, tmp_path, program):
    if re.search(r"\b(eu-e[ns]|eng-spa|spa-eng)\b", str(blocks(page, *RUNNERS))):
        program("apertium")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for kind, text in blocks(page, *RUNNERS):
        done = subprocess.run(
            [*RUNNERS[kind], text],
            cwd=tmp_path,
            env={**os.environ, "PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{text}\n{done.stdout}{done.stderr}"


def commands():
    """Each command and subcommand, by its words."""
    for name in COMMANDS:
        command = typer.main.get_command(importlib.import_module(f"transect.cli.{name}").app)
        for word, each in getattr(command, "commands", {"": command}).items():
            yield tuple(f"{name} {word}".split()), each


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_that_need_a_service_or_large_data_have_real_options(page):
    known = dict(commands())
    for _, text in blocks(page, "console"):
        for line in re.findall(
            r"^\$ .*?\btransect ((?:\"[^\"]*\"|[^|>&#\n])*)", text.replace("\\\n", ""), re.M
        ):
            words = shlex.split(line)
            command = known.get(tuple(words[:2])) or known[tuple(words[:1])]
            flags = {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}
            assert {word for word in words if re.fullmatch(r"--?[a-z][a-z-]*", word)} <= flags, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", page.read_text())
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_references_list_every_command_name_and_page():
    listed = (ROOT / "docs/commands.md").read_text()
    assert not [words for words, _ in commands() if f"`{' '.join(words)}`" not in listed]
    assert not [name for name in transect.__all__ if not re.search(rf"`{name}\b", listed)]
    listed = (ROOT / "README.md").read_text()
    assert not [page.name for page in PAGES[1:] if f"/{page.name})" not in listed]
