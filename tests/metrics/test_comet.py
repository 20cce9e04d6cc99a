"""COMET on tiny checkpoints that unbabel-comet made and scored (benchmarks/comet_oracle.py)."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import transect
from transect.errors import TransectError
from transect.metrics.catalogue import prepare_metric

FOLDER = Path(__file__).with_name("comet")
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
SOURCES, OUTPUTS, REFERENCES = map(list, zip(*EXPECTED["samples"], strict=True))


@pytest.fixture(autouse=True)
def torch(monkeypatch):
    monkeypatch.chdir(FOLDER)  # the checkpoints name their encoders from here
    return pytest.importorskip("torch")


def segment_scores(spec, view="src ref", outputs=OUTPUTS):
    references, sources = [REFERENCES] if "ref" in view else [], SOURCES if "src" in view else None
    return prepare_metric(f"comet:{spec}", references, sources=sources).statistics(outputs)[:, 0]


@pytest.fixture
def altered(torch, tmp_path):
    """altered(change) is a copy of a model, with `change` applied to its checkpoint's contents."""

    def alter(change):
        folder = shutil.copytree("da", tmp_path / "model", dirs_exist_ok=True)
        content = torch.load("da/checkpoints/model.ckpt", weights_only=True)
        change(content)
        torch.save(content, folder / "checkpoints/model.ckpt")
        return folder

    return alter


@pytest.mark.parametrize(("model", "view", "expected"), EXPECTED["scores"])
def test_it_gives_what_comet_gives(model, view, expected):
    assert np.ptp(expected) > 1e-3
    assert segment_scores(model, view) == pytest.approx(expected, abs=1e-5)


def test_lower_precision_is_close_and_named():
    exact, rough = segment_scores("da"), segment_scores("da@bfloat16")
    assert 0 < abs(exact - rough).max() < 0.05
    scores = transect.score(OUTPUTS, REFERENCES, sources=SOURCES, metrics="comet:da@bfloat16")
    assert "model:da|inputs:src+ref|precision:bfloat16" in json.dumps(scores.to_data())


def test_a_new_system_pays_only_for_its_new_outputs(monkeypatch):
    from transect.metrics.comet.model import CometModel

    first = segment_scores("da")
    embedded, embed = [], CometModel.embed
    monkeypatch.setattr(CometModel, "embed", lambda self, t: embedded.append(t) or embed(self, t))
    assert segment_scores("da").tolist() == first.tolist()
    assert not embedded
    changed = ["Neu.", *OUTPUTS[1:]]
    second = segment_scores("da", outputs=changed)
    assert embedded == [[""], ["Neu."]]
    monkeypatch.setenv("TRANSECT_ANSWERS", os.environ["TRANSECT_ANSWERS"] + "-empty")
    assert second == pytest.approx(segment_scores("da", outputs=changed), abs=1e-6)


def test_a_retrained_model_is_scored_afresh(altered):
    before = segment_scores(altered(lambda _: None))
    after = segment_scores(altered(lambda c: c["state_dict"]["estimator.ff.6.bias"].add_(1)))
    assert after == pytest.approx(before + 1, abs=1e-5)


def test_pickled_code_never_runs(altered, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(TransectError, match=r"pickled code \(posix.mkdir\)"):
        segment_scores(altered(lambda content: content.update(callbacks=Trap())))
    assert not (tmp_path / "ran").exists()


def test_a_trainers_own_objects_are_passed_over(altered):
    from argparse import Namespace

    folder = altered(lambda content: content.update(callbacks=[Namespace(a=Path("x")), Namespace]))
    assert segment_scores(folder) == pytest.approx(segment_scores("da"))


def test_faults_name_the_file_and_the_cause(altered):
    folder = altered(lambda content: content["state_dict"].pop("layerwise_attention.gamma"))
    with pytest.raises(TransectError, match=r"model.ckpt: .* lacks 'layerwise_attention.gamma'"):
        segment_scores(folder)
    (folder / "checkpoints/model.ckpt").write_text("version https://git-lfs")
    with pytest.raises(TransectError, match="downloaded whole"):
        segment_scores(folder)
    for text, message in [
        ("class_identifier: xcomet_metric", "is xcomet_metric. Transect runs"),
        ("a: 1\nb: !!python/name:os.mkdir", "hparams.yaml:2: not plain YAML"),
    ]:
        (folder / "hparams.yaml").write_text(text)
        with pytest.raises(TransectError, match=message):
            segment_scores(folder)
    for spec, view, message in [
        ("da", "src", "needs a reference translation. Without one"),
        ("qe", "ref", "needs the source"),
        ("da@int3", "src ref", "precision is one of"),
        ("xl", "src ref", "no hparams.yaml"),
    ]:
        with pytest.raises(TransectError, match=message):
            segment_scores(spec, view)


def test_two_models_in_one_report(transect, write, tmp_path):
    source, reference = write("s.en", SOURCES), write("r.de", REFERENCES)
    command = ["evaluate", "-s", source, "-r", reference, "--system", write("a.de", OUTPUTS)]
    metrics = "comet:da,comet:kiwi-patch/checkpoints/model.ckpt"
    done = transect(
        *command, "-m", metrics, "--skip", "coverage", "--out", tmp_path / "o", "--json"
    )
    (system,) = done.json["systems"]
    assert list(system["scores"]) == ["comet:da", "comet:kiwi-patch"]
    expected = np.mean(EXPECTED["scores"][0][2])
    assert system["scores"]["comet:da"]["value"] == pytest.approx(expected, abs=1e-5)
