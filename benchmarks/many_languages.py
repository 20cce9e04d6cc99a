"""A project of 50 language pairs, 5 systems and 1,000 lines, beside a loop of sacreBLEU.

The pairs take turns at WMT22's German, Chinese and Japanese texts, each under another tag.
All share one source, as FLORES's pairs do.
`--pairs N` makes fewer.
"""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from benchmarks.timing import TRANSECT, data_folder, time_process
from transect.corpus.text import read_segments

SACREBLEU = str(Path(sys.executable).with_name("sacrebleu"))
LINES, SYSTEMS = 1000, 5
TOKENIZERS = {"de": "13a", "zh": "zh", "ja": "char"}
PROJECT = """\
source = "source.txt"
reference = "references/{langs}.txt"
systems = "outputs/{system}/{langs}.txt"
"""


def make_project(pairs):
    """Returns sacreBLEU's command for each pair."""
    wmt, commands = data_folder() / "wmt22/txt", []

    def write(path, origin):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text("".join(f"{s}\n" for s in read_segments(origin)[:LINES]))
        return path

    Path("transect.toml").write_text(PROJECT)
    write("source.txt", next(wmt.glob("sources/*en-de*")))
    for number in range(pairs):
        target = ["de", "de", "de", "zh", "ja"][number % 5]
        langs = f"en-{target}-{number + 101}"
        origins = sorted(wmt.glob(f"system-outputs/*en-{target}*"))[:SYSTEMS]
        outputs = [write(f"outputs/s{n}/{langs}.txt", p) for n, p in enumerate(origins)]
        reference = write(f"references/{langs}.txt", min(wmt.glob(f"references/*en-{target}*")))
        options = ["-m", "bleu", "chrf", "-tok", TOKENIZERS[target], "-f", "text"]
        commands.append([SACREBLEU, reference, "-i", *outputs, *options])
    return commands


def main():
    pairs = int(sys.argv[sys.argv.index("--pairs") + 1]) if "--pairs" in sys.argv else 50
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        commands = make_project(pairs)
        files = ["outputs/{system}/{langs}.txt", "-r", "references/{langs}.txt"]
        for name, command in {"score": ["score", *files], "evaluate": ["evaluate"]}.items():
            cost = time_process([TRANSECT, *command], repeats=1)
            print(f"transect {name}: {cost.cpu:.1f} CPU s, {cost.megabytes:.0f} MB")
        # The pairs repeat in fives, so five stand for all.
        for name, extra in (("scores alone", []), ("with --paired-bs", ["--paired-bs"])):
            five = sum(time_process([*each, *extra], repeats=1).cpu for each in commands[:5])
            print(f"sacreBLEU, {name}: {five * pairs / 5:.0f} CPU s")


if __name__ == "__main__":
    main()
