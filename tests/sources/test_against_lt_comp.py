"""Random dictionaries with random entries off, beside lt-comp on the same without those entries."""

import os
import subprocess
from itertools import product

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.sources.dictionaries import dictionaries
from transect.engine.pairs import load_pair
from transect.engine.shallow.modes import mode_from_argv
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.plan import plan_sources
from transect.engine.shallow.stream import parse_stream, write_stream
from transect.engine.shallow.tracing.switches import Switches

WORDS = ["".join(letters) for n in (1, 2, 3) for letters in product("abA", repeat=n)]
UNITS = [f"^{w}{t}$" for w in WORDS for t in ("", "<n>", "<v>", "<n><pl>", "<n><v><pl>")]
STAGES = {
    "analysis": ("aa.dix", "lr", [], "automorf", " ".join(WORDS) + " .[]"),
    "bilingual": ("aa-bb.dix", "lr", ["-b"], "autobil", " ".join(UNITS)),
    "generation": ("bb.dix", "rl", ["-g"], "autogen", " ".join(UNITS)),
}


def run(*command, text=""):
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    done = subprocess.run(command, input=text.encode(), capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


@pytest.fixture(scope="module")
def scratch(tmp_path_factory, program):
    program("lt-comp")
    folder = tmp_path_factory.mktemp("dictionaries")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRANSECT_CACHE", str(folder / "cache"))
        yield folder


@pytest.mark.parametrize("stage", STAGES)
@settings(max_examples=int(os.environ.get("TRANSECT_EXAMPLES", "25")), phases=[Phase.generate])
@given(data=st.data())
def test_entries_that_are_off_are_as_good_as_deleted(scratch, stage, data):
    name, direction, options, role, text = STAGES[stage]
    lines = data.draw(dictionaries(bilingual=stage == "bilingual"))
    (scratch / name).write_text("\n".join(lines))
    commands = [["lt-proc", "aa-bb.automorf.bin"], ["lt-proc", *options, f"aa-bb.{role}.bin"]]
    if stage != "analysis":
        (scratch / "aa.dix").write_text("<dictionary/>")
    mode = mode_from_argv("aa-bb", commands[: 1 + bool(options)])
    pair = ShallowPair(*plan_sources(mode, [scratch], monolingual=True))
    alone = [n for n, rule in enumerate(pair.rules) if lines[rule.line - 1] == rule.text]
    off = {number for number in alone if data.draw(st.integers(0, 3)) == 1}

    def by_apertium(deleted):
        kept = [line for number, line in enumerate(lines, 1) if number not in deleted]
        (scratch / "kept.xml").write_text("\n".join(kept))
        run("lt-comp", direction, scratch / "kept.xml", scratch / "kept.bin")
        return run("lt-proc", *options, scratch / "kept.bin", text=text)

    traced, stream = pair.traced_stages(marks=True)[-1], parse_stream(text)
    assert write_stream(traced.run_plain(stream)) == by_apertium(set())
    ours = write_stream(traced.run(stream, Switches(off)).stream)
    assert ours == by_apertium({pair.rules[number].line for number in off})


def test_a_language_in_its_own_repository_is_trimmed_as_by_lt_trim(folder, program, tmp_path):
    language = tmp_path / "apertium-eus"
    language.mkdir()
    analyser = folder.file("eus.dix").rename(language / "apertium-eus.eus.dix")
    folder.replace("eus-eng.dix", "<l>katu<", "<l>zakur<")
    pair = load_pair(folder.path, sources=[language])
    compiled = [tmp_path / name for name in ("whole.bin", "bilingual.bin", "trimmed.bin")]
    run("lt-comp", "lr", analyser, compiled[0])
    run("lt-comp", "lr", folder.file("eus-eng.dix"), compiled[1])
    run(program("lt-trim"), *compiled)
    text = " ".join(folder.sources) + ".[]"
    assert write_stream(pair.stages()[0].run([text])) == run("lt-proc", compiled[2], text=text)

    house = next(n for n, rule in enumerate(pair.rules) if rule.headword == "etxe")
    assert pair.translate(["Katua eta etxea"], marks=True) == ["*Katua and the house"]
    assert pair.translate(["Katua eta etxea"], {house}, marks=True) == ["*Katua and *etxea"]
    assert house in pair.prepare(["etxea"]).trace(0, {house}).consulted
