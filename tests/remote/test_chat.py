import pytest

from tests.servers import ChatServer, Response, chat_error, completion
from transect.errors import TransectError
from transect.remote.chat import ChatClient
from transect.remote.http import RequestError, ServiceError

pytestmark = pytest.mark.usefixtures("short_minutes")

HELLO = [{"role": "user", "content": "Hello"}]


def complete(response, **options):
    with ChatServer(lambda _: response) as server, ChatClient(server.spec, **options) as client:
        return client.complete(HELLO)


@pytest.mark.parametrize(
    ("response", "text", "problem"),
    [
        (completion(" Hallo\n"), "Hallo", None),
        (completion("<think>Hm.\nEasy.</think>\nHallo"), "Hallo", None),
        (completion([{"type": "thinking"}, {"type": "text", "text": "Hallo"}]), "Hallo", None),
        (completion("Hm.\nEasy.\n</think>\n\nHallo"), "Hallo", None),
        (completion("[THINK]Hm.[/THINK]Hallo"), "Hallo", None),
        (completion("<thought>Hm.</thought><think>So.</think>Hallo"), "Hallo", None),
        (completion("<|channel|>analysis Hm<|channel|>final<|message|>Hallo"), "Hallo", None),
        (completion("<think>Hm, and"), "", "cut off"),
        (completion("Hm.</think>\n"), "", "cut off"),
        *((completion("Hallo", end), "Hallo", None) for end in ("STOP", "eos", "end_turn", None)),
        (completion("Hal", "content_filter: RECITATION"), "", "refused"),
        (completion("Hal", "SAFETY"), "", "refused"),
        (completion("Hal", "MAX_TOKENS"), "", "cut off"),
        (completion("Hal", "length"), "", "cut off"),
        (completion(None, refusal="No."), "", "refused"),
        (completion("Hal", "content_filter"), "", "refused"),
        (chat_error(400, code="content_filter"), "", "refused"),
    ],
)
def test_replies(response, text, problem):
    reply = complete(response)
    assert (reply.text, reply.problem) == (text, problem)


@pytest.mark.parametrize("body", [{}, [], {"choices": []}, {"choices": [3]}, completion(None).body])
def test_a_reply_of_another_shape(body):
    with pytest.raises(RequestError):
        complete(Response(body=body))


def test_the_key_is_sent_and_not_repeated(monkeypatch):
    monkeypatch.setenv("MINE", "right-key-123")
    with ChatServer(lambda _: "It is right-key-123", key="right-key-123") as server:
        with ChatClient(f"{server.url}/v1/chat/completions#mock", key_env="MINE") as client:
            assert client.complete(HELLO).text == "It is [hidden]"
        monkeypatch.setenv("MINE", "wrong-key-123")
        with ChatClient(server.spec, key_env="MINE") as client, pytest.raises(ServiceError) as bad:
            client.complete(HELLO)
    assert str(bad.value).endswith("provided: [hidden].\nCheck the key in MINE.")


def test_a_reasoning_model_gets_the_settings_that_it_accepts():
    def reply(_prompt):
        body = server.requests[-1].body
        if "max_tokens" in body:
            return chat_error(400, "Unsupported parameter. Use 'max_completion_tokens' instead.")
        return chat_error(400, "Unsupported value: 'temperature'") if "temperature" in body else "x"

    with ChatServer(reply) as server:
        with ChatClient(server.spec, max_tokens=9) as client:
            assert client.complete(HELLO).text == "x"
        assert server.requests[-1].body["max_completion_tokens"] == 9
        assert client.description.endswith("its own temperature")
        with ChatClient(server.spec, temperature=0) as client, pytest.raises(RequestError):
            client.complete(HELLO)


def test_the_model_must_be_named():
    with pytest.raises(TransectError, match="chat:http://localhost/v1#MODEL"):
        ChatClient("http://localhost/v1?key=secret")


@pytest.mark.parametrize("ending", ["abort", "error", "tool_calls", "insufficient_system_resource"])
def test_a_reply_that_broke_off_is_asked_for_again_and_never_taken(ending):
    with pytest.raises(RequestError, match=f"finish reason {ending}") as caught:
        complete(completion("Hal", ending))
    assert caught.value.attempts == 4


def test_a_gateway_cannot_hide_the_providers_ending():
    response = completion("Hal")
    response.body["choices"][0]["native_finish_reason"] = "RECITATION"
    assert complete(response).problem == "refused"


@pytest.mark.parametrize("reasoning", ["", "It says </think>, hm.</think>"])
def test_a_text_about_reasoning_marks_keeps_them(reasoning):
    text = "<think> beginnt, </think> endet."
    with ChatServer(lambda _: reasoning + text) as server, ChatClient(server.spec) as client:
        assert client.complete(HELLO, quoted="<think> starts, </think> ends.").text == text


@pytest.mark.parametrize(
    "refusal",
    [
        chat_error(400, "invalid temperature: only 1 is allowed for this model"),
        Response(422, {"detail": [{"loc": ["body", "temperature"], "msg": "must be above 0"}]}),
        Response(
            400, {"error": {"message": "Only the default is allowed", "param": "temperature"}}
        ),
    ],
)
def test_a_model_that_allows_only_its_own_temperature(refusal):
    server = ChatServer(lambda _: refusal if "temperature" in server.requests[-1].body else "x")
    with server, ChatClient(server.spec) as client:
        assert [client.complete(HELLO).text for _ in range(2)] == ["x", "x"]
    assert len(server.requests) == 3


def test_an_error_that_only_quotes_the_word_keeps_the_temperature():
    server = ChatServer(lambda _: chat_error(400, "Too long: 'The temperature rose"))
    with server, ChatClient(server.spec) as client, pytest.raises(RequestError):
        client.complete(HELLO)
    assert client.description.endswith("temperature 0")
