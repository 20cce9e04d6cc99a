"""COMET against unbabel-comet 2.2.7: python -m benchmarks.learned ITS_ENVIRONMENT [CLASS]..."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import TRANSECT, data_folder, time_process
from transect.corpus.text import read_segments
from transect.metrics.catalogue import prepare_metric

ORACLE = Path(__file__).with_name("comet_oracle.py")
SEGMENTS = 100


def measure(environment, kind, scratch):
    data = data_folder() / "rated/ted21.en-de"
    source, reference = data / "source.txt", data / "reference.txt"
    files = [source, reference, *sorted((data / "systems").iterdir())[:5]]
    source, reference, *systems, added = (scratch / file.name for file in files)
    for file in files:
        (scratch / file.name).write_text("\n".join(read_segments(file)[:SEGMENTS]) + "\n")
    python, model, saved = environment / "bin/python", scratch / kind, scratch / "scores.json"
    subprocess.run([python, ORACLE, "base", model, kind], check=True, capture_output=True)
    os.environ["TRANSECT_ANSWERS"] = str(scratch / "answers")

    def timed(label, *command):
        cost = time_process(command, repeats=1)
        print(f"{kind}, {label}: {cost.cpu:.1f} CPU s, {cost.megabytes:,.0f} MB", flush=True)

    timed("predict", python, ORACLE, "predict", model, saved, source, reference, *systems)
    expected = np.array(json.loads(saved.read_text()))
    texts = ["-s", source, "-r", reference]
    for precision in ("bfloat16", "float32"):
        spec = f"comet:{model}@{precision}"
        timed(f"Transect, {precision}", TRANSECT, "score", *systems, *texts, "-m", spec)
        metric = prepare_metric(spec, [read_segments(reference)], sources=read_segments(source))
        found = np.concatenate([metric.statistics(read_segments(s))[:, 0] for s in systems])
        print(f"  largest difference {abs(found - expected).max():.1e}, sd {expected.std():.2f}")
    timed("Transect, again", TRANSECT, "score", *systems, *texts, "-m", spec)
    timed("Transect, one more system", TRANSECT, "score", *systems, added, *texts, "-m", spec)
    if kind == "regression":
        weights = model / "checkpoints/model.ckpt"
        command = [environment / "bin/comet-score", *texts, "-t", *systems, "--model", weights]
        timed("comet-score", *command, "--gpus", "0", "--quiet", "--only_system")


if __name__ == "__main__":
    for name in sys.argv[2:] or ("regression", "unified"):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(sys.argv[1]), name, Path(folder))
