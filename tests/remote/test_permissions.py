"""What a stranger's transect.toml can and cannot do."""

import shlex
import sys

import pytest

from tests.servers import ChatServer
from transect.errors import InputError
from transect.remote.addresses import parse_address
from transect.remote.keys import find_key
from transect.remote.permissions import project_limits

KEY = "zq81-7Hd02kfLw93mXb55Tt0"
HOST = "http://127.0.0.1:9"


@pytest.fixture
def folder(write, monkeypatch):
    monkeypatch.delenv("TRANSECT_ALLOW", raising=False)
    monkeypatch.setenv("MY_KEY", KEY)
    write("private.txt", ["secret"])
    return write("project/text.en", ["One two."]).parent


def evaluate(transect, folder, settings, *arguments, **options):
    start = 'langs = "en-de"\nsource = "text.en"\nreference = "text.en"\nskip = "coverage"\n'
    (folder / "transect.toml").write_text(start + settings)
    return transect("evaluate", *arguments, cwd=folder, **options)


def test_a_key_goes_only_where_the_user_allows(transect, folder):
    with ChatServer(key=KEY) as server:
        settings = f'key-env = "MY_KEY"\nsystems.a = "{server.spec}"'
        others = {"TRANSECT_ALLOW": f"{server.url} MY_KEY={HOST},OTHER={server.url}"}
        refused = evaluate(transect, folder, settings, status=2, env=others)
        assert f"send the environment variable MY_KEY to {server.url}" in refused.stderr
        assert not server.requests
        evaluate(transect, folder, settings, env={"TRANSECT_ALLOW": f"MY_KEY={server.url}/v1"})
        assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_its_program_gets_no_key_unasked(transect, folder):
    program = shlex.join([sys.executable, "-c", "import os; print(len(os.environ['MY_KEY']))"])
    settings = f"systems.a = '''cmd:{program}'''"
    assert "VARIABLE=cmd" in evaluate(transect, folder, settings, status=2).stderr
    evaluate(transect, folder, settings, env={"TRANSECT_ALLOW": "MY_KEY=cmd"})


@pytest.mark.parametrize(
    "settings", [{"judge": f"chat:{HOST}#m"}, {"metrics": [f"judge:{HOST}#m"]}]
)
def test_the_judges_key_is_held_too(folder, settings):
    path, address = folder / "transect.toml", parse_address(HOST)
    with project_limits(path, settings, {}), pytest.raises(InputError, match="MY_KEY"):
        find_key(address, None, "MY_KEY")
    with project_limits(path, settings, typed=settings):
        assert find_key(address, None, "MY_KEY") == KEY


def test_a_typed_variable_and_a_providers_own_need_no_leave(folder, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", HOST)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-own")
    settings = {"key_env": ["OPENAI_API_KEY"], "system": [f"a=chat:{HOST}#m"]}
    with project_limits(folder / "transect.toml", settings, {"key_env": ["a=MY_KEY"]}):
        assert find_key(parse_address(HOST), "OPENAI_API_KEY") == "sk-own"
        assert find_key(parse_address(HOST), "MY_KEY") == KEY


@pytest.mark.parametrize(
    ("settings", "entry"),
    [
        ({"source": "../private.txt", "system": [f"a=libre:{HOST}"]}, HOST),
        ({"prompt": "link.txt", "system": [f"a=chat:{HOST}#m"]}, HOST),
        ({"system": ["a=../private.txt"], "metrics": [f"chrf,judge:{HOST}#m"]}, HOST),
        ({"source": "../private.txt", "judge": "chat:ht\ttp://127.0.0.1:9#m"}, HOST),
        ({"scheduler": "127.0.0.1:9"}, "tcp://127.0.0.1:9"),
        ({"db": "postgresql://me@127.0.0.1:9/mt"}, "postgresql://127.0.0.1:9"),
    ],
)
def test_outside_files_and_servers_need_leave(folder, monkeypatch, settings, entry):
    (folder / "link.txt").symlink_to("../private.txt")
    with pytest.raises(InputError, match=entry), project_limits(folder / "t.toml", settings, {}):
        pass
    monkeypatch.setenv("TRANSECT_ALLOW", entry)
    with project_limits(folder / "t.toml", settings, {}):
        pass


def test_it_cannot_ask_to_replace_the_users_files(transect, folder, write):
    mine = write("elsewhere/report.html", "mine")
    settings = 'overwrite = true\nout = "../elsewhere"\nsystems.a = "text.en"'
    assert "--overwrite" in evaluate(transect, folder, settings, status=2).stderr
    assert mine.read_text() == "mine"
