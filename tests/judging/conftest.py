import pytest

from tests.judging.helpers import SOURCES, SYSTEMS, Judges
from tests.postgres import database, postgres_server  # noqa: F401
from tests.serving import Site
from transect import TestSet as Segments
from transect import new_campaign
from transect.judging.store import open_store


@pytest.fixture
def campaign(database):  # noqa: F811
    """campaign(**options) makes one from a small test set, and gives its judges."""
    opened = []

    def make(sources=SOURCES, systems=SYSTEMS, references=None, documents=None, **options):
        segments = Segments(sources=sources, references=references or {}, documents=documents)
        opened.append(Judges(database, new_campaign(segments, systems, db=database, **options)))
        return opened[-1]

    yield make
    for judges in opened:
        judges.close()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    db = tmp_path_factory.mktemp("site") / "site.db"
    open_store(db, create=True).close()
    with Site("--db", db) as running:
        running.db = db
        yield running


@pytest.fixture
def begin(site, page):
    """begin(**options) makes a campaign, and opens its first link."""

    def make(segments=None, systems=SYSTEMS, **options):
        segments = segments or Segments(sources=SOURCES)
        made = new_campaign(segments, systems, db=site.db, ask_again=True, **options)
        page.goto(site.url + made.links[0].path)
        return made

    return make
