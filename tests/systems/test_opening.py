import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from transect.cli.options import new_app
from transect.cli.system_options import SystemChoice, takes_systems
from transect.corpus.testset import TestSet
from transect.errors import TransectError
from transect.systems.opening import open_systems
from transect.systems.options import SystemOptions
from transect.systems.specs import Spec, name_specs, parse_spec


@pytest.mark.parametrize(
    ("specs", "names"),
    [
        ("test22.en-de.hyp.Online-A.de test22.en-de.hyp.Online-B.de", "Online-A Online-B"),
        ("test22.en-de.hyp.PROMT.de out/mine.txt", "PROMT mine"),
        ("news.base.detok.de news.big.detok.de", "base big"),
        ("runs/a/test/out.txt runs/b/test/out.txt other.txt", "a b other"),
        ("hyp.1 hyp.2", "hyp.1 hyp.2"),
        ("out.old out.new", "out.old out.new"),
        ("gpt-4.1.txt gpt-4.5.txt", "gpt-4.1 gpt-4.5"),
        ("llama-3.1-8b.txt llama-3.3-70b.txt", "llama-3.1-8b llama-3.3-70b"),
        ("a.txt a.txt a=b.txt", "a-2 a-3 a"),
        ("chat:http://h/v1?key=k#org/llama3:8b apy:http://h libre:http://h", "llama3:8b apy libre"),
        ("model:google-t5/t5-small pair:eu-en pair:x/eu-es.mode", "t5-small eu-en eu-es"),
    ],
)
def test_default_names(specs, names):
    assert name_specs([parse_spec(spec) for spec in specs.split()]) == names.split()


def test_paths_may_hold_equals_signs_and_colons(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in ("lr=0.1/out.txt", "a=b.txt", "cmd:x", "10:30.txt"):
        write(path, "x")
        assert parse_spec(path) == Spec(None, "file", path)
        assert parse_spec(f"mine={path}") == Spec("mine", "file", path)
    assert parse_spec("cmd:mt --beam=5") == Spec(None, "cmd", "mt --beam=5")
    assert parse_spec("org/v1:8b=cmd:mt") == Spec("org/v1:8b", "cmd", "mt")


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        (["a=cmd:cat", "a=cmd:tac"], "two systems are named a"),
        (["https://example.org/?key=SECRET"], "starts with `https:` is no file"),
        (["cmd: "], "nothing follows"),
        (["=cmd:cat"], "name is missing"),
        (["runs/lr=1/missing.txt"], "runs/lr=1/missing.txt: cannot be read"),
        ({"a": ["x", None]}, "output 2 of system a is a NoneType"),
        ({"a": 3}, "system a is a int"),
    ],
)
def test_bad_systems(systems, message):
    with pytest.raises(TransectError, match=message) as caught:
        open_systems(systems)
    assert "SECRET" not in str(caught.value)


def test_a_file_of_the_wrong_length_is_named(run, write):
    with pytest.raises(TransectError, match=r"short\.de has 1 line but the source has 2"):
        run(str(write("short.de", ["a"])), ["a", "b"])


def test_a_table_may_hold_several_systems(write):
    path = write("both.csv", ["source,system:one,system:two", "a,b,c"])
    systems = open_systems([path], test_set=TestSet(sources=["a"]))
    assert {system.name: system.translate(["a"]) for system in systems} == {
        "one": ["b"],
        "two": ["c"],
    }


def test_python_values_are_systems(run, write):
    class Mine:
        name = "mine"

        def translate(self, segments):
            return segments[::-1]

    def shout(segments):
        return map(str.upper, segments)

    runs = run([["e\u0301", "y"], shout, Mine(), write("f.txt", ["1", "2"])], ["a", "b"])
    assert {done.name: done.outputs for done in runs} == {
        "system": ("é", "y"),
        "shout": ("A", "B"),
        "mine": ("b", "a"),
        "f": ("1", "2"),
    }


@pytest.mark.parametrize(
    ("function", "message"), [(lambda s: s[:1], "1 line for 2"), (lambda s: "ab", "gave a str")]
)
def test_a_function_must_answer_every_segment(run, function, message):
    with pytest.raises(TransectError, match=message):
        run({"mine": function}, ["a", "b"])


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_pair_is_a_system_with_its_engine(program, jobs):
    sources = ["Etxea handia da.", "", "Gizona etorri da."]
    command = [program("apertium"), "-u", "eu-en"]
    expected = [subprocess.check_output(command, input=s, text=True) for s in sources]
    (system,) = open_systems(["pair:eu-en"], SystemOptions(jobs=jobs, batch_size=2))
    assert system.translate(sources) == system.engine.translate(sources) == expected


def test_any_command_can_take_the_options(write):
    app, seen = new_app(), []

    @app.command()
    @takes_systems
    def command(systems: SystemChoice, file: Path, langs: str | None = None):
        seen.extend([systems, file, langs])

    prompt = write("prompt.txt", "\ufeffSay {text}\r\n")
    arguments = f"f --system a --system b --langs en-de --prompt {prompt} --retries 0 --reuse"
    assert CliRunner().invoke(app, arguments.split()).exit_code == 0
    choice, options = seen[0], seen[0].options
    assert (choice.specs, *seen[1:]) == (("a", "b"), Path("f"), "en-de")
    assert (options.languages, options.prompt) == (("en", "de"), "Say {text}")
    assert (options.retries, options.reuse) == (0, True)


def test_options_and_files_import_no_heavy_library():
    code = "import sys, transect.cli.system_options, transect.systems.opening; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"httpx", "numpy", "torch", "lxml"}.intersection(modules)
