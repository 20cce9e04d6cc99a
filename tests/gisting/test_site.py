"""Studies on a real server and both databases."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import sqlalchemy as sa

from tests.gisting.informants import Informant, keys_by_text
from tests.postgres import database, postgres_server  # noqa: F401
from tests.servers import ChatServer
from tests.serving import Site
from transect import (
    TransectError,
    campaign_status,
    load_test_set,
    new_campaign,
    pilot_gist,
    renew_gist_link,
    score_gist,
)
from transect.judging.enrolment import SECONDS_OF_SILENCE
from transect.judging.schema import judges
from transect.judging.store import open_store


def places(db):
    with open_store(db) as store, store.reading() as connection:
        seated = sa.select(judges.c.place_id).where(judges.c.role == "judge")
        return list(connection.scalars(seated.order_by(judges.c.id)))


def let_time_pass(db):
    with open_store(db) as store, store.writing() as connection:
        earlier = judges.c.active_at - SECONDS_OF_SILENCE - 1
        connection.execute(sa.update(judges).values(active_at=earlier))


def test_places_are_given_once_and_then_again(make, database):  # noqa: F811
    made = make(db=database)
    with Site("--db", database) as site:
        reader = Informant(site, made).work(level="reads")
        leaver = Informant(site, made).work(problems=3)
        with ThreadPoolExecutor(5) as pool:
            crowd = [Informant(site, made) for _ in range(5)]
            replies = list(pool.map(Informant.join, crowd))
        assert sorted(reply.status_code for reply in replies) == [200, 200, 200, 409, 409]
        assert places(database) == [1, 1, 2, 3, 4]
        for informant, reply in zip(crowd, replies, strict=True):
            if reply.is_success:
                informant.work()
        assert "Finished" in reader.join().text

        let_time_pass(database)
        Informant(site, made).work()
        assert places(database) == [1, 1, 2, 3, 4, 1]
        assert "Every place" in Informant(site, made).join().text

        result = score_gist(db=database)
        assert result.answers.left_out == {
            "informant-1": "reads the source language",
            "informant-2": "dropped out, and replaced",
        }
        assert [(c.problems, c.exact / c.gaps) for c in result.people.conditions] == [
            *((8, 0), (8, 0), (8, 1), (8, 1))
        ]
        assert len({c.gaps for c in result.people.conditions}) == 1
        assert {(p.languages, p.median_seconds) for p in result.people.by_informant} == {
            ("Irish", 2.5)
        }
        assert score_gist(db=database, keep_source_readers=True).people.informants == 5

        status = campaign_status(database)
        assert (status.tally.answered, status.tally.wanted, status.tally.vacant) == (32, 32, 0)
        assert "Earlier campaigns" not in str(status) and "2.5 s" in str(status)
        assert re.search(r"informant-2 .* replaced", str(status))

        leaver.fill()
        assert score_gist(db=database).people.informants == 5
        assert score_gist(db=database, leave_out=["informant-2"]).people.informants == 4
        assert "Success by hint" in str(campaign_status(database))


def test_the_open_link_and_the_welcome_page(make, db):
    made = make()
    with Site("--db", db) as site:
        informant = Informant(site, made)
        informant.client.get(informant.open_link)
        assert places(db) == []
        for _ in range(2):  # a double click, before any cookie has come back
            httpx.post(informant.open_link, data={"ticket": "a" * 40}, trust_env=False)
        assert places(db) == [1]

        first = informant.join().url
        assert informant.join().url == first
        assert informant.join(another="").url == first
        assert informant.act("start").status_code == 400
        informant.act("start", source_level="words")
        assert informant.act("answer", turn=0, answer="x" * 101).status_code == 400
        assert (
            informant.client.get(f"{site.url}/owner/{first.path[7:]}/synonyms").status_code == 404
        )

        renew_gist_link(db, close=True)
        assert httpx.get(informant.open_link, trust_env=False).status_code == 404
        assert informant.join().url == first
        assert informant.client.get(informant.link).is_success
        assert informant.client.get(site.url + renew_gist_link(db)).is_success


def test_no_key_system_or_condition_reaches_an_informant(db):
    from transect import make_gist_study

    references = [" ".join(f"Zq{a}{b}" for b in "xyz") for a in "abcdefgh"]
    sources = [f"source {letter}" for letter in "abcdefgh"]
    made = make_gist_study(
        {"acme": ["hint"] * 8}, references, sources=sources, langs="en-de", db=db
    )
    with Site("--db", db) as site:
        informant = Informant(site, made).work(guess=lambda keys, _: ["a"] * len(keys))
        informant.act("undo", turn=8)
        seen = "".join(informant.pages) + informant.client.get(informant.link).text
    keys = [key for keys in informant.keys.values() for key in keys]
    assert len(keys) == 8 and seen.count("Zq") >= 16
    assert not any(secret in seen for secret in (*keys, "acme"))


def test_the_exported_tables_score_as_the_study_does_and_ratings_join_in(make, db, tmp_path):
    made = make(["careful", "free"], density="30,60", problems=12)

    def copying(keys, translation):
        return [key if key in (translation or "") else "=1+1" for key in keys]

    with Site("--db", db) as site:
        for _ in range(4):
            Informant(site, made).work(guess=copying)
        result = score_gist(
            db=db, out=tmp_path, synonyms=[(made.study.sentences[0].gapped[0].keys[0], "=1+1")]
        )
        again = score_gist(tmp_path / "study-answers.csv", synonyms=tmp_path / "study-synonyms.csv")
        for part in "conditions", "systems", "densities", "contrasts", "correlations":
            assert again.to_data()[part] == result.to_data()[part] != []

        test_set = load_test_set(tmp_path / "study-sentences.csv")
        (link,) = new_campaign(test_set, db=db, scale="comprehension").links
        with httpx.Client(base_url=site.url + link.path, trust_env=False) as judge:
            judge.post("start")
            for turn in range(link.tasks):
                judge.post("answer", data={"turn": turn, "answer": ("good", "bad")[turn % 2]})
    correlations = {c.measure: c for c in score_gist(db=db).people.correlations}
    assert correlations["comprehension"].outputs == correlations["chrf"].outputs


def test_a_model_is_scored_apart_and_takes_no_place(make, db):
    made = make()
    keys = keys_by_text(made.study)

    def reply(prompt):
        shown = json.loads(prompt.splitlines()[1])
        right = keys[re.sub(r"__\(\d\)__", "", shown["sentence"])]
        if shown.keys() == {"source", "sentence"}:
            return "I am sorry, but I cannot tell which words are missing."
        return "Thinking.\nAnswer: " + " | ".join(
            k if "translation" in shown else "x" for k in right
        )

    with ChatServer(reply) as server:
        done = pilot_gist(server.spec, db)
    assert (done.answered, done.unreadable, places(db)) == (24, 8, [])
    data = score_gist(db=db).to_data()
    (model,) = data["model_labelled"]
    assert data["conditions"] == []
    assert [c["exact_rate"]["value"] for c in model["conditions"]] == [0, 1, 1]
    assert model["contrasts"][0]["exact"]["p"] < 0.001
    assert "Model-labelled" in repr(score_gist(db=db))
    with pytest.raises(TransectError, match="no informant named 'nobody'"):
        score_gist(db=db, leave_out=["nobody"])
