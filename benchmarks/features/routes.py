"""Every HTTP route, on a real server whose campaigns and requests have the given size."""

import re
import statistics
import time
from itertools import count

import httpx

import transect
from benchmarks.features.feature import FILES, german
from benchmarks.features.studies import fill_sheets
from tests.serving import Site
from transect.corpus.text import read_segments as lines

REPEATS = 7


def time_routes(size):
    """Median milliseconds by route, in the working folder."""
    ratings = transect.new_campaign(german(), FILES, db="site.db", name="ratings", judges=3)
    transect.export_sheets("sheets", "site.db", judges=[ratings.links[0].judge], format="csv")
    fill_sheets()
    transect.import_sheets(["filled"], "site.db")
    study = transect.make_gist_study(FILES, german(), db="site.db", name="gaps")
    owner, judge = ratings.owner_path, ratings.links[1].path
    synonyms = f"{study.campaign.owner_path}/synonyms"
    # A hundredth of the size: people paste a sentence, a page or ten.
    sentences = max(1, size // 100)
    texts = (" ".join(lines("en")[n * sentences : (n + 1) * sentences]) for n in count())

    with (
        Site("--db", "site.db", "--pair", "eng-spa") as site,
        httpx.Client(base_url=site.url, timeout=120) as client,
    ):
        pages = [client.post(f"{judge}/start")]

        def act(action):
            turn = re.search(r'name="turn" value="(\d+)"', pages[-1].text)[1]
            pages.append(client.post(f"{judge}/{action}", data={"turn": turn, "answer": "50"}))
            return pages[-1]

        def join():
            ticket = re.search(r'name="ticket" value="(\w+)"', client.get(study.join_path).text)[1]
            return client.post(study.join_path, data={"ticket": ticket, "another": "1"})

        def posting(path, **fields):
            return lambda: client.post(path, data=fields)

        def translating(path):
            return lambda: client.post(
                path, data={"langpair": "eng|spa", "q": next(texts)[:10_000]}
            )

        routes = {
            "GET /judge/…": lambda: client.get(judge),
            "POST /judge/…/start": posting(f"{judge}/start"),
            "POST /judge/…/answer": lambda: act("answer"),
            "POST /judge/…/undo": lambda: act("undo"),
            "GET /owner/…": lambda: client.get(owner),
            "GET /owner/…/activity": lambda: client.get(f"{owner}/activity"),
            "GET /owner/…/report": lambda: client.get(f"{owner}/report"),
            "GET /owner/…/answers.csv": lambda: client.get(f"{owner}/answers.csv"),
            "POST /owner/…/settle": posting(f"{owner}/settle", task="1", answer="50"),
            "POST /owner/…/count": posting(
                f"{owner}/count", judge=ratings.links[0].judge, counted="1"
            ),
            "GET /owner/…/synonyms": lambda: client.get(synonyms),
            "POST /owner/…/synonyms": posting(
                synonyms, key="a", answer="b", problem="1", verdict="accept"
            ),
            "GET and POST /join/…": join,
            "GET /": lambda: client.get("/"),
            "GET /listPairs": lambda: client.get("/listPairs"),
            "POST /translate": translating("/translate"),
            "POST /explain": translating("/explain"),
            "POST /stages": translating("/stages"),
            "GET /saved": lambda: client.get("/saved", params={"langpair": "eng|spa"}),
            "POST /judge/…/withdraw": posting(f"{judge}/withdraw"),
        }
        return {name: _median(request) for name, request in routes.items()}


def _median(request):
    waits = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        reply = request()
        waits.append(time.perf_counter() - started)
        assert reply.status_code < 400, (reply.url, reply.text)
    return 1000 * statistics.median(waits)
