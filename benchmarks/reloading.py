"""From a save in each kind of file until the workbench has the new pair, and has explained a line.

python -m benchmarks.reloading
"""

import gc
import os
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.timing import data_folder
from transect.engine.collection import (
    ALLOCATIONS_BETWEEN_COLLECTIONS,
    YOUNG_COLLECTIONS_BETWEEN_OTHERS,
)
from transect.engine.shallow.sources.places import Document
from transect.methods.explanation.result import explain_segments
from transect.web.live_pair import LivePair
from transect.web.pair_choice import PairChoice

LINES = {
    "spa-cat": "El programa abre los archivos que el usuario guardó ayer en su carpeta personal.",
    "eng-cat": "The program opens the files that the user saved yesterday in their home folder.",
    "fra-cat": "Le logiciel ouvre les fichiers qu'un client a enregistrés hier dans un dossier.",
}
ENTRY = '<e><p><l>zzyx<s n="n"/></l><r>zzyx<s n="n"/></r></p></e>'
PARADIGM = f'<pardef n="new">{ENTRY}</pardef>'
# Each is a stage, and what to put before what in its source.
EDITS = {
    "A transfer rule": ("transfer", [("</action>", "<out><b/></out>")]),
    "A grammar rule": ("grammar", [("\nREMOVE", '\nREMOVE (n) IF (0 ("zzyx")) ;')]),
    "A separable entry": ("separable", [("</section>", ENTRY)]),
    "A selection rule": ("selection", [("</rule>", '<match lemma="zzyx"/>')]),
    "A bilingual entry": ("bilingual", [("</section>", ENTRY)]),
    "Ten bilingual entries, far apart": ("bilingual", [("<e>", ENTRY)] * 10),
    "A source entry": ("analysis", [("</section>", ENTRY)]),
    "A source paradigm": ("analysis", [("</pardef>", ENTRY)]),
    "A Catalan paradigm": ("generation", [("</pardef>", ENTRY)]),
    "A new Catalan paradigm and its word": (
        "generation",
        [("<pardef ", PARADIGM), ("</section>", '<e><i>z</i><par n="new"/></e>')],
    ),
    "A new tag, which compiles the whole Catalan file": (
        "generation",
        [("</sdefs>", '<sdef n="zzyx"/>')],
    ),
}


def seconds_after(live, stage, insertions):
    pair = live.pair
    if stage not in pair.stage_names:
        return ""
    name = pair.mode.commands[pair.stage_names.index(stage)].files[0]
    path = pair.loader.source(name).document.path
    text = path.read_text()
    for number, (mark, new) in enumerate(insertions):
        markup = Document(path, text.encode()).markup
        at = markup.find(mark, len(text) // 50 + number * len(text) // 12)
        at = markup.index(mark) if at < 0 else at
        text = text[:at] + new + text[at:]
    path.write_text(text)
    loads, started = live.loads, time.process_time()
    while live.loads == loads:
        live.step()
        assert not live.fault, live.fault
    explain_segments(live.pair, [LINES[pair.name]])
    return f"{time.process_time() - started:.1f}"


def main():
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS, YOUNG_COLLECTIONS_BETWEEN_OTHERS)  # as serve
    columns = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TRANSECT_CACHE"] = str(Path(scratch, "cache"))
        for name, line in LINES.items():
            folder = shutil.copytree(
                data_folder() / f"apertium/apertium-{name}",
                Path(scratch, name),
                copy_function=shutil.copyfile,
            )
            live = LivePair(PairChoice(str(folder), name))
            explain_segments(live.pair, [line])
            columns.append([seconds_after(live, *edit) for edit in EDITS.values()])
            del live
            gc.collect()
    for row in (("Saved", *LINES), *zip(EDITS, *columns, strict=True)):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
