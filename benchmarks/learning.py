"""`pair learn` on eng-zho, from ECDICT and Tatoeba: python -m benchmarks.learning FOLDER

`python -m benchmarks.semantic FOLDER` then scores what it learned.
"""

import sys

from benchmarks.timing import TRANSECT, data_folder, time_process

if __name__ == "__main__":
    data = data_folder()
    command = [TRANSECT, "pair", "learn", "eng-zho", "-o", sys.argv[1]]
    command += ["--dictionary", data / "ecdict/words_frq_only.json"]
    command += ["--corpus", data / "tatoeba-eng-zho/train.tsv"]
    cost = time_process(command, repeats=1)
    print(f"Learned in {cost.cpu:.0f} CPU s and {cost.megabytes:,.0f} MB.")
