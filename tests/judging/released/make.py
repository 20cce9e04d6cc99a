"""Make `store.sql` and `expected.json` with the first release, which had schema 0001.

From the repository's root, with OLD an empty folder:

    git archive 1a786a7 | tar -x -C OLD
    (cd OLD && PYTHONPATH=src:. python ROOT/tests/judging/released/make.py)
"""

import json
import re
import sqlite3
import subprocess
import sys
from pathlib import Path

import transect
from tests.judging.helpers import SOURCES, SYSTEMS, Judge, Judges, fair, suite_rows

HERE, DB = Path(__file__).parent, "released.db"
SEGMENTS = transect.TestSet(sources=SOURCES, documents=list("aaabbb"))


def command(*arguments):
    line = [sys.executable, "-m", "transect", *arguments, "--db", DB, "--json"]
    return json.loads(subprocess.run(line, capture_output=True, check=True).stdout)


def campaign(material=SEGMENTS, systems=SYSTEMS, **options):
    return Judges(DB, transect.new_campaign(material, systems, db=DB, **options))


spans = campaign(
    name="spans", scale="rating-spans", judges=["Ana", "Bo", "Cy"], per_task=3, checks=1
)
spans[0].finish(spans='[[0,3,"major"]]', comment="=Grüße\n二", milliseconds=1500)
spans[1].post("start")
for value in 5, 15, 25:
    spans[1].answer(value)
spans[1].post("undo")
spans[2].finish().post("withdraw")
for name in "Ana", "Bo":
    spans.as_owner("count", judge=name, counted=1)
spans.as_owner("settle", task=1, answer=42)

newer = {**SYSTEMS, "new": ["Der Fluss ist zu.", *SYSTEMS["sturdy"][1:]]}
crowd = campaign(systems=newer, name="crowd", scale="rating-spans", open_link=True, interface="ar")
ticket = re.search(r'value="(\w+)"', crowd.client.get(crowd.made.open_path).text)[1]
joined = crowd.client.post(crowd.made.open_path, data={"ticket": ticket}).url.path
Judge(crowd.client, joined).finish()

Path("suite.csv").write_text("\n".join(suite_rows()))
suite = campaign("suite.csv", name="suite")
suite[0].finish(lambda output: "yes" if fair(output) > 50 else "no")

study = transect.make_gist_study(
    SYSTEMS,
    SYSTEMS["sturdy"],
    sources=SOURCES,
    langs="en-de",
    db=DB,
    name="gaps",
    informants=["Di"],
    hints="mt",
)
informant = Judge(suite.client, study.campaign.links[0].path)
informant.post("start", source_level="none")
while 'id="sentence"' in informant.page:
    informant.answer("Fluss", milliseconds=2500)
review = suite.client.get(f"{study.campaign.owner_path}/synonyms").text
entry = json.loads(re.search(r'id="review">(.*?)</script>', review)[1])["entries"][0]
suite.client.post(f"{study.campaign.owner_path}/synonyms", data={**entry, "verdict": "accept"})

names = "spans", "crowd", "suite", "gaps"
expected = {
    "midway": spans[1].path,
    "owner": spans.made.owner_path,
    "open": [crowd.made.open_path, dict(crowd.client.cookies), joined],
    "judges": {n: command("judge", "status", "--campaign", n)["judges"] for n in names},
    "means": {
        n: [
            [s["scores"][metric]["value"] for metric in ("human", "error penalty")]
            for s in command("judge", "status", "--campaign", n)["results"]["systems"]
        ]
        for n in names[:2]
    },
    "suite": [
        [s["passed"], s["failed"], s["open"]]
        for s in command("judge", "status", "--campaign", "suite")["results"]["systems"]
    ],
    "gaps": [
        [c["gaps"], c["exact"], c["with_synonyms"]] for c in command("gist", "score")["conditions"]
    ],
}
for judges in spans, crowd, suite:
    judges.close()
(HERE / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")
(HERE / "store.sql").write_text("\n".join(sqlite3.connect(DB).iterdump()) + "\n")
