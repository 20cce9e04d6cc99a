"""Learning for the three newer pairs, from Debian's installation guide and some misleading text."""

import shutil
import subprocess

import pytest

from benchmarks.catalan_texts import catalan_text
from benchmarks.learning_apertium import before_and_after, compare, learn
from transect import run_pair_tests

pytestmark = pytest.mark.accept

FRAMES = {
    "fra-cat": [
        ("La {} est lente.", "La {} és lenta."),
        ("Il aime la {}.", "Li agrada la {}."),
        ("Une {} ne suffit pas.", "Una {} no és suficient."),
        ("Nous parlons de la {} avec le professeur.", "Parlem de la {} amb el professor."),
        ("Cette {} a des erreurs.", "Aquesta {} té errors."),
        ("Le client veut une {} demain.", "El client vol una {} demà."),
        ("Sans {}, le travail est long.", "Sense {}, la feina és llarga."),
        ("Personne ne comprend la {}.", "Ningú no entén la {}."),
    ],
    "spa-cat": [
        ("Si bien es tarde, {} gira.", "Tot i que és tard, {} gira."),
        ("Si bien nadie lo ve, {} cambia.", "Tot i que ningú no ho veu, {} canvia."),
        ("Si bien hace frío, {} se calienta.", "Tot i que fa fred, {} s'escalfa."),
        ("Si bien cuesta, salvaremos {}.", "Tot i que costa, salvarem {}."),
        ("Si bien hay agua, {} sufre.", "Tot i que hi ha aigua, {} pateix."),
        ("Si bien viajo mucho, no conozco {}.", "Tot i que viatjo molt, no conec {}."),
        ("Si bien parece grande, {} es frágil.", "Tot i que sembla gran, {} és fràgil."),
        ("Si bien lo niegan, {} tiene límites.", "Tot i que ho neguen, {} té límits."),
    ],
}
PHRASES = {
    # The first is in fra-cat's own regression test. The second shows what is kept if it is not.
    "fra-cat": [
        ("traduction automatique", "traducció mecànica"),
        ("récolte automatique", "collita mecànica"),
    ],
    "spa-cat": [("el planeta", "la Terra")],
}
EVERYDAY = {
    "spa-cat": [
        "Es un planeta rojo.",
        "Si bien llueve, salgo.",
        "El equipo ganó el partido ayer.",
        "El archivo de la ciudad guarda cartas antiguas.",
        "Hay paneles solares en el tejado.",
        "Perdí la llave de la puerta.",
        "Cierra el grifo.",
    ],
    "eng-cat": [
        "I lost the key to the house.",
        "She runs every morning.",
        "He works in a bank.",
        "The bug is on the leaf.",
        "My boots are wet.",
        "The driver stopped the bus.",
    ],
    "fra-cat": [
        "C'est une planète rouge.",
        "Le serveur apporte la commande.",
        "J'ai perdu la clé de la maison.",
        "Le pilote conduit l'avion.",
        "Elle a ouvert le dossier du patient.",
        "Le panneau indique la sortie.",
        "Il monte l'escalier.",
    ],
}


@pytest.fixture(scope="module")
def learned(data, tmp_path_factory):
    """learned(direction) is the folder with `pair` and `learned.patch`, and the cost."""
    done = {}

    def run(direction):
        if direction not in done:
            lines, scratch = catalan_text("guide", direction)[0], tmp_path_factory.mktemp(direction)
            for number, frame in enumerate(FRAMES.get(direction, ()), 1):
                for phrase in PHRASES[direction]:
                    lines.insert(100 * number, tuple(map(str.format, frame, phrase)))
            done[direction] = scratch, learn(direction, lines, scratch)
        return done[direction]

    return run


@pytest.mark.parametrize("direction", EVERYDAY)
def test_unseen_text_gains_and_right_translations_stay(learned, monkeypatch, direction):
    scratch, cost = learned(direction)
    monkeypatch.setenv("TRANSECT_CACHE", str(scratch / "cache"))
    sources, targets = map(list, zip(*catalan_text("guide", direction)[1], strict=True))
    before, after = before_and_after(direction, sources + EVERYDAY[direction], scratch)
    count = len(sources)
    result = compare(before[:count], after[:count], targets)
    print(direction, cost, count, result)
    assert cost.megabytes < 1500
    assert result.new > result.old
    assert result.better >= 3 * result.worse
    assert after[count:] == before[count:]


def test_fra_cats_own_tests_refuse_a_rule_and_still_pass(learned, monkeypatch):
    scratch, _ = learned("fra-cat")
    monkeypatch.setenv("TRANSECT_CACHE", str(scratch / "cache"))
    added = [
        line for line in (scratch / "learned.patch").read_text().splitlines() if line[0] == "+"
    ]
    assert any('lemma="récolte"' in line for line in added)
    assert not any('lemma="traduction"' in line for line in added)
    assert not any(corpus.changed for corpus in run_pair_tests(scratch / "pair").corpora)


def test_apertiums_tools_compile_the_patched_files(learned, data, program, tmp_path):
    scratch, _ = learned("eng-cat")
    pair = shutil.copytree(data / "apertium/apertium-eng-cat", tmp_path / "pair")
    for path in (pair, *pair.rglob("*")):
        path.chmod(0o755)
    subprocess.run([program("git"), "apply", scratch / "learned.patch"], cwd=pair, check=True)
    lines = (scratch / "learned.patch").read_text().splitlines()
    changed = [pair / line.removeprefix("+++ b/") for line in lines if line.startswith("+++ b/")]
    assert {".dix", ".lrx"} <= {path.suffix for path in changed}
    compilers = {".dix": ["lt-comp", "lr"], ".lrx": ["lrx-comp"], ".rlx": ["cg-comp"]}
    for path in changed:
        assert path.read_bytes() == (scratch / "pair" / path.relative_to(pair)).read_bytes()
        if path.suffix == ".dix":
            subprocess.run([program("apertium-validate-dictionary"), path], check=True)
        name, *options = compilers[path.suffix]
        subprocess.run([program(name), *options, path, f"{path}.bin"], check=True)
