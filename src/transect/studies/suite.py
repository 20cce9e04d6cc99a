"""A suite's open questions. The results are the suite's own report, with the answers so far."""

import shutil
from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import replace
from itertools import compress, count
from pathlib import Path
from typing import Any

from transect.corpus.text import PathLike
from transect.judging.campaigns import Campaign
from transect.judging.records import read_judgments
from transect.judging.scales import COMPREHENSION, YES_NO, Scale
from transect.judging.store import Store
from transect.judging.tally import Tally
from transect.language.codes import LanguagePair
from transect.methods.suites.api import Systems, load_suite, save_suite, translate_suite
from transect.methods.suites.formats.documents import from_document, to_document
from transect.methods.suites.items import Suite
from transect.methods.suites.languages import choose_language
from transect.methods.suites.questions import WriteBack, open_tasks, write_back
from transect.methods.suites.result import SuiteResult
from transect.methods.suites.scores import summarise
from transect.methods.suites.verdicts import decide_all
from transect.report.result import Result
from transect.studies.kinds import Study, stored_study
from transect.studies.scores import Layout, compare_scores, planned_tasks
from transect.systems.options import SystemOptions

KIND, VERSION = "suite", 1


def make_study(
    store: Store,
    material: PathLike | Suite,
    systems: Systems,
    outputs_file: PathLike | None,
    scale: Scale,
    everything: bool,
    options: SystemOptions,
    folder: PathLike | None,
) -> Study:
    suite = load_suite(material)
    outputs, runs = translate_suite(suite, systems, outputs_file, options, folder)
    pair = LanguagePair(*options.languages) if options.languages else None
    known = read_judgments(store, YES_NO.name) if scale is YES_NO else []
    texts = [text for column in outputs.values() for text in column if text]
    language = choose_language(suite, pair, texts)
    verdicts = decide_all(suite, language, outputs, known)
    data = {
        "version": VERSION,
        "suite": to_document(suite),
        "language": language,
        "outputs": [[name, list(column)] for name, column in outputs.items()],
    }
    # On other scales `launch` leaves out what is known, and the results still include it.
    asked = open_tasks(verdicts, scale.name, everything=everything)
    return Study(KIND, asked, data, pair or (suite.source_language, language), runs)


def findings(store: Store, tally: Tally, withheld: Set[str]) -> Result | None:
    study = stored_study(store, tally.campaign, KIND, VERSION)
    if tally.campaign.scale not in (YES_NO.name, COMPREHENSION.name):
        return _mean_scores(store, tally, study, withheld)
    suite, yes_no = from_document(study["suite"]), read_judgments(store, YES_NO.name)
    kept = [item.id not in withheld for item in suite.items]
    if not any(kept):
        return None
    suite = replace(suite, items=tuple(compress(suite.items, kept)))
    outputs = {name: list(compress(column, kept)) for name, column in study["outputs"]}
    verdicts = decide_all(suite, study["language"], outputs, yes_no)
    comprehension = read_judgments(store, COMPREHENSION.name)
    return SuiteResult(**vars(summarise(verdicts, yes_no=yes_no, comprehension=comprehension)))


def _mean_scores(
    store: Store, tally: Tally, study: Mapping[str, Any], withheld: Set[str]
) -> Result | None:
    """On other scales a suite is a test set like any other."""
    names = [name for name, _ in study["outputs"]]
    cells: dict[str, dict[str, int]] = defaultdict(dict)
    for number, task in enumerate(planned_tasks(store, tally)):
        cells[task.item].update(dict.fromkeys(task.systems, number))
    whole = {item: [row[n] for n in names] for item, row in cells.items() if len(row) == len(names)}
    layout = Layout(names, list(whole.values()), labels=list(whole))
    return compare_scores(store, tally, layout, withheld)


def write_judged_suite(store: Store, campaign: Campaign, path: PathLike) -> WriteBack:
    """A suite that is at `path` already is added to, so that edits made since are kept."""
    study = stored_study(store, campaign, KIND, VERSION)
    suite = load_suite(path) if Path(path).exists() else from_document(study["suite"])
    source, target = campaign.settings.source_language, study["language"]
    pair = LanguagePair(source, target) if target else None
    written = write_back(suite, read_judgments(store, YES_NO.name), pair)
    if Path(path).exists():
        if not written.added:
            return written
        # Other sheets, titles and colours are no part of a suite, and are not written again.
        written = replace(written, earlier_copy=_keep_copy(Path(path)))
    save_suite(written.suite, path, overwrite=True)  # asked for, and the copy loses nothing
    return written


def _keep_copy(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}.old-{number}") for number in count(1))
    return Path(shutil.copy2(path, next(name for name in names if not name.exists())))
