"""How long Chromium takes to open the report of 26 systems by 10,000 segments."""

import random
import shutil
import time

from playwright.sync_api import sync_playwright

import transect
from benchmarks.features.inputs import TEXTS, WMT, stretched
from transect.corpus.text import read_segments

SYSTEMS, SEGMENTS = 26, 10_000


def time_opening(folder):
    real = [
        stretched(read_segments(p), SEGMENTS) for p in sorted(WMT.glob("system-outputs/*en-de*"))
    ]
    chance = random.Random(0)

    def without_a_word(output):
        words = output.split()
        return " ".join(words[: (at := chance.randrange(len(words) or 1))] + words[at + 1 :])

    # Beyond WMT22's nine, a system drops a word, so that the page cannot share their outputs.
    outputs = [*real, *(list(map(without_a_word, real[n % 9])) for n in range(SYSTEMS - 9))]
    sources, references = (stretched(read_segments(TEXTS[n]), SEGMENTS) for n in ("en", "de"))
    started = time.perf_counter()
    transect.evaluate(outputs, references, sources=sources, langs="en-de", out=folder)
    making = time.perf_counter() - started
    report = folder / "report.html"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        page.goto(report.as_uri())
        opening = time.perf_counter() - started
        page.get_by_role("link", name="Segments", exact=True).click()
        page.wait_for_selector("article.segment")
        browsing = time.perf_counter() - started - opening
    print(
        f"{SYSTEMS} systems by {SEGMENTS:,} segments: made in {making:.0f} s, "
        f"{report.stat().st_size / 1e6:.0f} MB, opens in {opening:.1f} s, "
        f"and lists its segments in {browsing:.1f} s more."
    )
