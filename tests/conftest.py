"""Fixtures that every test may use. A test that needs what this machine lacks is skipped."""

import json
import os
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("TRANSECT_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    folder = os.environ.get("TRANSECT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("TRANSECT_DATA does not name the folder of public data sets")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def program():
    """program("apertium") is its path."""

    def find(name):
        return shutil.which(name) or pytest.skip(f"{name} is not installed")

    return find


class Finished(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture(scope="session")
def transect():
    """Run the real command, and check its exit status."""

    def run(*arguments, status=0, stdin="", env=None, cwd=None):
        done = subprocess.run(
            [sys.executable, "-m", "transect", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            env={**os.environ, **(env or {})},
            cwd=cwd,
        )
        stdout, stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in stderr, stderr
        assert done.returncode == status, stderr
        return Finished(done.args, done.returncode, stdout, stderr)

    return run


@pytest.fixture
def write(tmp_path):
    """write("ref.txt", content) makes a file from bytes, text or a list of lines."""

    def make(name, content):
        if isinstance(content, list):
            content = "".join(f"{line}\n" for line in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return make


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import sync_playwright

    path = program("chromium")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A Chromium tab, in which a script error fails the test."""
    context = browser.new_context()
    tab = context.new_page()
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    context.close()
    assert not errors


@pytest.fixture
def short_minutes(monkeypatch):
    """A rate limit's minute lasts 0.3 s, and other retries do not wait."""
    from transect.remote import http, rate_limits

    monkeypatch.setattr(http, "_FIRST_BACKOFF", 0)
    monkeypatch.setitem(rate_limits.SECONDS, "m", 0.3)


@pytest.fixture(autouse=True)
def saved_answers(tmp_path_factory, monkeypatch):
    """A mock on a port that an earlier test used is another model, so each test starts afresh."""
    folder = tmp_path_factory.getbasetemp() / "answers" / uuid.uuid4().hex
    monkeypatch.setenv("TRANSECT_ANSWERS", str(folder))
    return folder
