import gzip
import logging
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.servers import Response, Server, chat_error
from transect.remote import http
from transect.remote.addresses import parse_address
from transect.remote.http import RequestError, Service, ServiceError
from transect.remote.rate_limits import retry_after, stated_wait

OK = Response(body={"ok": True})


@pytest.fixture(autouse=True)
def no_long_waits(short_minutes):
    pass


def playing(*responses):
    remaining = iter(responses)
    return Server(lambda _request: next(remaining, responses[-1]))


def call(url, **options):
    with Service(parse_address(url), **options) as service:
        return service.request("x", json={})


@pytest.mark.parametrize(
    "fault",
    [
        *map(chat_error, (408, 429, 500, 502, 503, 529)),
        Response(None),
        Response(200, b'{"cut', {"Content-Type": "application/json"}),
        Response(200, {"error": {"message": "upstream failed"}}),
    ],
)
def test_a_passing_fault_is_retried(fault):
    with playing(fault, fault, OK) as server:
        reply = call(server.url)
    assert (reply.body, reply.attempts) == ({"ok": True}, 3)


@pytest.mark.parametrize(("status", "requests"), [(500, 3), (429, 3), (400, 1), (413, 1)])
def test_retries_are_bounded_and_a_rejection_gets_none(status, requests):
    with playing(chat_error(status, "No.")) as server, pytest.raises(RequestError) as caught:
        call(server.url, retries=2)
    assert str(caught.value) == f"HTTP {status}: No"
    assert len(server.requests) == caught.value.attempts == requests


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (chat_error(401), "`key_env`"),
        (chat_error(403), "`key_env`"),
        (chat_error(402), "credit"),
        (chat_error(429, code="insufficient_quota"), "credit"),
        (chat_error(429, retry_after=7200), "120 minutes"),
        (Response(429, {"error": "Slowdown: 500 per 1 day"}), "500 per 1 day"),
        (Response(404, b"<h1>Nothing</h1>"), "Not Found.\nCheck the address"),
        (Response(200, b"<h1>Welcome</h1>"), "not JSON.\nCheck the address"),
        (Response(307, b"", {"Location": "/elsewhere?key=1"}), "redirects to /elsewhere. "),
    ],
)
def test_a_fault_that_every_request_would_meet_stops_at_once(response, advice):
    with playing(response) as server, pytest.raises(ServiceError, match=advice):
        call(server.url)
    assert len(server.requests) == 1


def test_nobody_listening():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(ServiceError, match="cannot connect"):
            call(f"http://127.0.0.1:{silent.getsockname()[1]}")


def test_a_service_that_hangs():
    with (
        Server(lambda _: server.closing.wait() and OK) as server,
        pytest.raises(RequestError, match=r"no reply in 0\.2 s") as caught,
    ):
        call(server.url, timeout=0.2)
    assert caught.value.attempts == 2


def test_the_timeout_covers_a_reply_that_trickles():
    slow = Response(body={"text": "long" * 1000}, trickle=0.05)
    with playing(slow) as server, pytest.raises(RequestError, match=r"no reply in 0\.3 s"):
        call(server.url, timeout=0.3)


def test_a_compressed_reply_is_read_but_not_without_end(monkeypatch):
    packed = Response(200, gzip.compress(b'"%s"' % (b"a" * 5000)), {"Content-Encoding": "gzip"})
    with playing(packed) as server:
        assert call(server.url).body == "a" * 5000
        monkeypatch.setattr(http, "_LARGEST_REPLY", 1000)
        with pytest.raises(RequestError, match="the reply is over"):
            call(server.url)


@pytest.mark.parametrize(
    ("refusal", "most_refused"),
    [(Response(429, {"error": "Slowdown: 3 per 1 minute"}), 8), (chat_error(429, "Later"), 99)],
)
def test_a_limit_without_retry_after_is_waited_out(refusal, most_refused, caplog, monkeypatch):
    monkeypatch.setattr(http, "_LONG_WAIT", 0.1)
    served, lock = [], threading.Lock()

    def respond(_request):
        with lock:
            if sum(time.monotonic() - moment < 0.25 for moment in served) >= 3:
                return refusal
            served.append(time.monotonic())
        return OK

    with (
        Server(respond) as server,
        Service(parse_address(server.url)) as service,
        ThreadPoolExecutor(4) as threads,
    ):
        assert len(list(threads.map(service.request, "x" * 12))) == 12
    assert 0 < len(server.requests) - 12 <= most_refused
    assert f"s for {server.url} (HTTP 429: " in caplog.text


def test_a_slow_reply_is_explained_once(caplog, monkeypatch):
    monkeypatch.setattr(http, "_SLOW_REPLY", 0.1)
    with Server(lambda _: time.sleep(0.8) or OK) as server:
        call(server.url)
    assert caplog.text.count("The time-out is 120 s") == 1


def test_a_wait_stated_in_words():
    assert stated_wait("Rate limit reached. Please try again in 1h2.5s. See") == 3602.5
    assert stated_wait("Please retry after 6 seconds.") == 6
    assert stated_wait("Try again in 250ms") == 0.25


def test_retry_after_is_waited_out():
    arrivals = []

    def respond(_request):
        arrivals.append(time.monotonic())
        return OK if len(arrivals) > 1 else chat_error(429, retry_after=0.3)

    with Server(respond) as server:
        call(server.url)
    assert arrivals[1] - arrivals[0] >= 0.3


def test_a_rate_limit_uses_up_no_retries_while_others_get_through():
    def respond(request):
        if request.path == "/starved" and len(server.requests) < 10:
            with ThreadPoolExecutor(1) as other:
                other.submit(service.request, "lucky")
            return chat_error(429)
        return OK

    with Server(respond) as server, Service(parse_address(server.url), retries=1) as service:
        assert service.request("starved").attempts == 6


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "2"}, 2),
        ({"retry-after": "2", "retry-after-ms": "1500"}, 1.5),
        ({"retry-after": "Fri, 1 Jan 2021 00:00:30 GMT", "date": "1 Jan 2021 00:00:00 GMT"}, 30),
        ({"retry-after": "Fri, 1 Jan 2021 00:00:30 GMT"}, 0),
        ({"retry-after": "soon"}, None),
        ({"retry-after": "nan"}, None),
        ({}, None),
    ],
)
def test_forms_of_retry_after(headers, seconds):
    assert retry_after(headers) == seconds


def test_keys_in_the_address_are_sent_but_never_shown(caplog):
    caplog.set_level(logging.DEBUG)

    def echo(request):
        return chat_error(401, f"{request.query} {request.headers['authorization']} open/sesame")

    with Server(echo) as server, pytest.raises(ServiceError) as caught:
        call(server.url.replace("//", "//me:open%2Fsesame@") + "/v1?code=c0de%2Bword")
    assert server.requests[0].query == {"code": "c0de+word"}
    basic = server.requests[0].headers["authorization"].removeprefix("Basic ")
    for secret in ("sesame", "c0de", basic):
        assert secret not in str(caught.value) + caplog.text


def test_loopback_skips_the_proxy(monkeypatch):
    with playing(OK) as server, playing(OK) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        call(server.url)
    assert (len(server.requests), len(proxy.requests)) == (1, 0)
