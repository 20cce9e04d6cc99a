import threading

import pytest

from tests.servers import ChatServer, LibreServer, Response, chat_error, completion, segment_of
from transect.errors import TransectError

SOURCES = [f"line {number}" for number in range(40)]
EXPECTED = tuple(source.upper() for source in SOURCES)


def unless(faults):
    return lambda prompt: faults.get(segment_of(prompt)) or segment_of(prompt).upper()


def test_chat_keeps_order_and_counts_the_cost(run):
    with ChatServer() as server:
        done = run(server.spec, [*SOURCES, " "])
    assert done.outputs == (*EXPECTED, "")
    usage = done.usage
    assert (usage.requests, usage.prompt_tokens, usage.completion_tokens) == (40, 400, 120)
    assert 0 < usage.median_latency <= usage.p95_latency
    assert "English text into German" in server.requests[0].prompt
    assert server.requests[0].body["temperature"] == 0


def test_concurrency_is_used_and_bounded(run):
    together = threading.Barrier(5)
    with ChatServer(lambda _: str(together.wait(60))) as server:
        assert not run(server.spec, SOURCES, concurrency=5).failures
    assert server.most_in_flight == 5


def test_a_reply_becomes_one_composed_line(run):
    with ChatServer(lambda _: "Cafe\u0301 \r\n\r\nzwei \ud83d\n") as server:
        assert run(server.spec, ["x"]).outputs == ("Café zwei \ufffd",)


def test_single_bad_replies_score_as_empty(run):
    faults = {
        "line 0": chat_error(500),
        "line 7": completion("LIN", "length"),
        "line 8": completion(None, refusal="No."),
        "line 9": "I'm sorry, but I can't assist with that.",
        "line 39": chat_error(400, "Too long"),
    }
    with ChatServer(unless(faults)) as server:
        done = run(server.spec, SOURCES)
    kinds = {0: "failed", 7: "cut off", 8: "refused", 9: "refused", 39: "failed"}
    assert {failure.segment: failure.kind for failure in done.failures} == kinds
    assert done.outputs == tuple("" if at in kinds else out for at, out in enumerate(EXPECTED))
    assert done.failures[-1].detail == "HTTP 400: Too long"


def test_an_apology_can_be_a_translation_into_english(run):
    with ChatServer(lambda _: "I'm sorry, I can't help you.") as server:
        assert not run(server.spec, ["Ich kann leider nicht helfen."], "de-en").failures


def test_a_stretch_of_bad_segments_is_not_a_dead_service(run):
    with ChatServer(unless(dict.fromkeys(SOURCES[:12], chat_error(400)))) as server:
        assert run(server.spec, SOURCES).outputs == ("",) * 12 + EXPECTED[12:]


@pytest.mark.parametrize("count", [1, 2000])
@pytest.mark.parametrize("fault", [chat_error(500), chat_error(400), Response(body={"a": 1})])
def test_a_service_that_always_fails_is_a_quick_error(run, fault, count):
    with ChatServer(lambda _: fault) as server, pytest.raises(TransectError, match="every request"):
        run(server.spec, ["text"] * count)
    assert len(server.requests) < 40


def test_a_setting_that_spoils_every_reply_is_a_quick_error(run):
    with (
        ChatServer(lambda _: completion("", "length")) as server,
        pytest.raises(TransectError, match=r"none of its first.*token limit"),
    ):
        run(server.spec, ["text"] * 2000)
    assert len(server.requests) < 60


def test_a_wrong_model_is_a_quick_error(run):
    with ChatServer() as server, pytest.raises(TransectError, match="model does not exist"):
        run(f"{server.spec}-9", SOURCES)
    assert len(server.requests) <= 4


def test_prompt_temperature_and_context(run):
    with ChatServer() as server:
        run(
            server.spec,
            ["a", "b {context}", "c", "d", "e"],
            "eng-zh-TW",
            documents=["1", "1", "1", "1", "2"],
            prompt='{"to": "{target_language}"} [{context}] {text}',
            context=2,
            temperature=0.7,
            concurrency=1,
        )
    asked = ["[] a", "[a] b {context}", "[a\nb {context}] c", "[b {context}\nc] d", "[] e"]
    start = '{"to": "Chinese (Traditional)"} '
    assert [request.prompt for request in server.requests] == [start + end for end in asked]
    assert server.requests[0].body["temperature"] == 0.7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prompt": "Translate"}, "needs {text}"),
        ({"prompt": "{txet}"}, "has {txet}"),
        ({"prompt": "{text}", "context": 2}, "go together"),
        ({"languages": None}, "`langs"),
        ({"concurrency": 0}, "`concurrency` must be 1 or more"),
        ({"timeout": 0}, "`timeout`"),
    ],
)
def test_bad_options_cost_nothing(run, options, message):
    with ChatServer() as server, pytest.raises(TransectError, match=message):
        run(server.spec, SOURCES, **options)
    assert not server.requests


def test_one_key_does_not_go_to_two_hosts(run, saved, monkeypatch):
    key = "k3y-0123456789abcdef"
    monkeypatch.setenv("MINE", key)
    monkeypatch.setenv("OPENAI_API_KEY", key)
    echo = unless({"line 1": chat_error(400, f"Bad {key}"), "line 2": key})
    with ChatServer(echo, key=key) as own, ChatServer() as other:
        specs = [f"own={own.spec}", other.spec]
        with pytest.raises(TransectError, match="NAME=VARIABLE"):
            run(specs, SOURCES, key_env="MINE")
        runs = run(specs, SOURCES, key_env="own=MINE")
    assert "authorization" not in other.requests[0].headers
    files = [path.read_text() for path in saved.iterdir()]
    assert key not in repr([runs, runs[0].outputs, files])


def test_libre_sends_batches_with_its_key_and_its_own_codes(run, monkeypatch):
    monkeypatch.setenv("MINE", "secret")
    with LibreServer(key="secret") as server:
        done = run(f"{server.spec}/translate", SOURCES, "eng-deu", key_env="MINE")
        assert (done.outputs, done.usage.requests) == (EXPECTED, 3)
        with pytest.raises(TransectError, match="Invalid API key"):
            run(server.spec, SOURCES)


@pytest.mark.parametrize(
    ("codes", "language", "sent"),
    [
        (("zh", "zt"), "zh-TW", "zt"),
        (("zh-Hans", "zh-Hant"), "zh", "zh-Hans"),
        (("zh-Hans", "zh-Hant"), "zho_Hant", "zh-Hant"),
        (("pt", "pt-BR"), "pt_BR", "pt-BR"),
        (("pt", "pt-BR"), "por", "pt"),
        (("nb", "nn"), "nno", "nn"),
        (("zh-Hans",), "zh-CN", "zh-Hans"),
    ],
)
def test_the_right_variety_is_asked_for(run, codes, language, sent):
    with LibreServer(codes=("en", *codes)) as server:
        run(server.spec, ["a"], f"en-{language}")
    assert server.requests[-1].body["target"] == sent


def test_one_bad_segment_or_a_batch_limit_does_not_spoil_a_batch(run):
    bad = unless({"line 5": Response(500, {"error": "Cannot translate"})})
    with LibreServer(bad, batch_limit=3) as server:
        done = run(server.spec, SOURCES)
    assert done.outputs == (*EXPECTED[:5], "", *EXPECTED[6:])
    assert [failure.segment for failure in done.failures] == [5]


def test_a_batch_of_the_wrong_length_is_an_error(run):
    short = Response(body={"translatedText": ["one"]})
    with LibreServer(lambda _: short) as server, pytest.raises(TransectError, match="1 line for 2"):
        run(server.spec, ["a", "b"])
