"""Time `pair check` on three real pairs, each with an empty cache and NTREX as its corpus."""

import json
import os
import resource
import subprocess
import tempfile
from collections import Counter

from benchmarks.timing import TRANSECT, data_folder

CORPORA = {"eu-en": "ref.eus", "eu-es": "ref.eus", "eng-spa": "src.eng"}


def confirm_with_apertium(pair, inputs):
    """An empty line ends a sentence, so no input is another's context."""
    text = "".join(f"{each}\n\n" for each in inputs)
    outputs = subprocess.check_output(["apertium", pair], input=text, text=True).split("\n\n")
    print(f"Apertium gives # for {sum('#' in each for each in outputs)} of {len(inputs)} inputs")


def main():
    data = data_folder()
    for pair, text in CORPORA.items():
        command = [TRANSECT, "pair", "check", data / "apertium" / f"apertium-{pair}", "--json"]
        command += ["--direction", pair, "--corpus", data / "ntrex" / f"newstest2019-{text}.txt"]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        with tempfile.TemporaryDirectory() as cache:
            environment = {**os.environ, "TRANSECT_CACHE": cache}
            check = json.loads(subprocess.run(command, capture_output=True, env=environment).stdout)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        counts = {key: check[key] for key in ("bilingual_entries", "transfer_rules", "faults")}
        print(f"{pair}: {seconds:.1f} CPU s, {check['forms_tried']} forms, {counts}")
        print(Counter(finding["kind"] for finding in check["findings"]))
        confirm_with_apertium(pair, [f["input"] for f in check["findings"] if f["input"]])


if __name__ == "__main__":
    main()
