"""JSON over HTTP, with retries, and with errors that tell one bad reply from a broken service."""

import logging
import math
import random
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, Self

import httpx

from transect import __version__
from transect.errors import TransectError
from transect.progress import notify
from transect.remote.addresses import Address, usual_variable
from transect.remote.keys import find_key
from transect.remote.rate_limits import SECONDS, Pace, retry_after, stated_limit, stated_wait
from transect.remote.secrets import Redactor

DEFAULT_TIMEOUT = 120.0
_CONNECT_TIMEOUT = 10.0
_FIRST_BACKOFF = 0.5
_LONGEST_BACKOFF = 30.0
_LONGEST_WAIT = 600.0
_LONG_WAIT = 5.0
_SLOW_REPLY = 30.0
_POLL = 0.25
_LARGEST_REPLY = 1 << 26
_RATE_LIMITED = 429
_TRANSIENT = (408, 409, 425, _RATE_LIMITED)
_NO_CREDIT = "insufficient_quota"


class ServiceError(TransectError):
    """No request can succeed until the user acts: the address or key is wrong, or it is down."""


class RequestError(TransectError):
    """This request failed. Others may succeed."""

    def __init__(
        self, detail: str, status: int | None = None, code: str = "", attempts: int = 1
    ) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        """The service's own name for the error."""
        self.attempts = attempts


@dataclass(frozen=True)
class Reply:
    body: Any
    seconds: float
    attempts: int


class Service:
    """One service, which any number of threads may call. Its errors hold no key."""

    def __init__(
        self,
        address: Address,
        *,
        key_env: str | None = None,
        spare_key_env: str | None = None,
        timeout: float | None = None,
        retries: int = 3,
    ) -> None:
        self.address = address
        self.key = find_key(address, key_env, spare_key_env)
        self.redactor = Redactor([self.key or "", *address.secrets])
        self._variable = key_env or usual_variable(address) or spare_key_env
        self._timeout = timeout or DEFAULT_TIMEOUT
        self._retries = retries
        self._lock = threading.Lock()
        self._client: httpx.Client | None = None
        self._cancelled = threading.Event()
        self._reached = False
        self._successes = 0
        self._pace = Pace()
        self._limit_reason = ""
        self._explained_until = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def cancel(self) -> None:
        """End all waiting and retrying. Requests in flight may still be answered."""
        self._cancelled.set()

    def close(self) -> None:
        """Drop the connections. A later request opens new ones."""
        with self._lock:
            self.cancel()
            self._cancelled = threading.Event()
            if self._client:
                self._client.close()
                self._client = None
                logging.getLogger("httpx").removeFilter(self._redact_log)

    def request(
        self,
        endpoint: str,
        *,
        json: object = None,
        form: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: float = math.inf,
        check: Callable[[Any], str | None] = lambda _body: None,
    ) -> Reply:
        """POST `json` or `form`, or else GET. `timeout` can only shorten the service's own.

        `check` names a passing fault in a reply's body, for which the request is sent again.
        """
        cancelled = self._cancelled
        timeout = min(timeout, self._timeout)
        attempts = failures = timeouts = 0
        successes, backoff, reason = self._successes, 0.0, ""
        while True:
            self._wait(backoff, reason, cancelled)
            attempts += 1
            started = time.perf_counter()
            try:
                response = self._send(endpoint, json, form, headers, timeout)
                body = self._read(response, attempts)
                if detail := check(body):
                    raise RequestError(self.redactor.message(detail), attempts=attempts)
            except httpx.RequestError as fault:
                timeouts += isinstance(fault, httpx.ReadTimeout | httpx.WriteTimeout)
                error = self._transport_error(fault, timeout, attempts)
                # A request that timed out may have been paid for, so it is sent only once more.
                if timeouts > 1 or (isinstance(error, ServiceError) and not self._reached):
                    raise error from None
                backoff = _backoff(failures)
            except RequestError as fault:
                error = fault
                if 400 <= response.status_code < 500 and response.status_code not in _TRANSIENT:
                    raise
                is_limited = fault.status == _RATE_LIMITED
                if is_limited and self._successes > successes and self._retries:
                    failures = 0  # others are getting through, so this one's turn will come
                if self._note_limit(response, fault):
                    backoff = 0
                elif is_limited and failures == self._retries - 1 and self._retries > 1:
                    backoff = SECONDS["m"]  # a limit that names no wait is most often per minute
                else:
                    backoff = _backoff(failures)
            else:
                self._successes += 1
                return Reply(body, time.perf_counter() - started, attempts)
            if failures >= self._retries:
                raise error from None
            failures, successes, reason = failures + 1, self._successes, str(error)

    def _wait(self, backoff: float, reason: str, cancelled: threading.Event) -> None:
        left = backoff or self._pace.take_turn()
        while left and not cancelled.is_set():
            if left >= _LONG_WAIT:
                cause = reason if backoff else self._limit_reason
                self._explain(f"Waiting {left:.0f} s for {self.address} ({cause}).", left)
            cancelled.wait(left)
            backoff, left = 0, self._pace.take_turn()
        if cancelled.is_set():
            raise ServiceError("the request was cancelled.")

    def _explain(self, message: str, seconds: float) -> None:
        """One line for a wait, however many threads share it."""
        with self._lock:
            if (now := time.monotonic()) < self._explained_until:
                return
            self._explained_until = now + seconds
        notify(message)

    def _send(
        self,
        endpoint: str,
        json: object,
        form: Mapping[str, str] | None,
        headers: Mapping[str, str] | None,
        timeout: float,
    ) -> httpx.Response:
        """httpx times each read alone, which a trickle passes. So a thread reads, and we wait."""
        client = self._connect()
        try:
            request = client.build_request(
                "GET" if json is None and form is None else "POST",
                f"{self.address.origin}{self.address.path}/{endpoint}",
                params=self.address.query or None,
                json=json,
                data=form,
                headers=headers,
                timeout=httpx.Timeout(timeout, connect=min(timeout / 2, _CONNECT_TIMEOUT)),
            )
        except (httpx.InvalidURL, UnicodeError):
            raise ServiceError(f"{self.address} is not a valid address.") from None
        started = time.monotonic()
        arrival: Future[httpx.Response] = Future()
        threading.Thread(target=_fetch, args=(client, request, arrival), daemon=True).start()
        try:
            while not wait([arrival], min(_POLL, timeout)).done:
                if (waited := time.monotonic() - started) >= timeout:
                    raise httpx.ReadTimeout("")
                if client.is_closed:
                    raise ServiceError("the request was cancelled.")
                if waited >= _SLOW_REPLY:
                    slow = f"{self.address} has not replied in {waited:.0f} s."
                    self._explain(f"{slow} The time-out is {timeout:g} s.", timeout)
            response = arrival.result()
        except UnicodeError:
            raise ServiceError(f"{self.address} is not a valid address.") from None
        finally:
            arrival.cancel()
        self._reached = True
        return response

    def _connect(self) -> httpx.Client:
        with self._lock:
            if self._client is None:
                logging.getLogger("httpx").addFilter(self._redact_log)
                self._client = httpx.Client(
                    auth=self.address.login,
                    headers={"User-Agent": f"transect/{__version__}"},
                    limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
                    follow_redirects=False,  # the key and the text go only where the user said
                    trust_env=not self.address.is_loopback,  # a proxy's loopback is not ours
                    # Loading certificates is slow, and plain HTTP has no use for them.
                    verify=self.address.origin.startswith("https"),
                )
            return self._client

    def _redact_log(self, record: logging.LogRecord) -> bool:
        """httpx logs every address that it calls, query and all."""
        record.msg, record.args = self.redactor.message(record.getMessage()), None
        return True

    def _read(self, response: httpx.Response, attempts: int) -> Any:
        try:
            body = response.json()
        except (ValueError, RecursionError):
            body = None
        status = response.status_code
        # Gateways such as OpenRouter report a provider's failure in a reply of status 200.
        failed = body is None or (isinstance(body, dict) and body.get("error"))
        if response.is_success and not failed:
            return body
        code, explanation = _explanation(body, response)
        detail = f"HTTP {status}: {self.redactor.message(explanation).rstrip('.')}"
        if advice := self._advice(response, code):
            raise ServiceError(f"{self.address} answered {detail}.\n{advice}")
        raise RequestError(detail, status, code, attempts)

    def _advice(self, response: httpx.Response, code: str) -> str | None:
        """What to do about a reply that every other request would get too."""
        status = response.status_code
        if status == 401 or (status == 403 and not self._successes and code != "content_filter"):
            if self.key:
                return f"Check the key in {self._variable}."
            if self._variable:
                return f"No key was sent. Put one in the environment variable {self._variable}."
            return "No key was sent from the environment. Name its variable with `key_env`."
        if status == 402 or code == _NO_CREDIT:
            return "Check the account's credit."
        if 300 <= status < 400:
            target = response.headers.get("location", "").partition("?")[0]
            return f"It redirects to {self.redactor.message(target)}. Give that address instead."
        is_page = response.is_success and "html" in response.headers.get("content-type", "")
        if (status in (404, 405, 407, 501) or is_page) and not self._successes:
            return "Check the address" + (
                " (most end in /v1) and the model's name." if self.address.fragment else "."
            )
        return None

    def _transport_error(self, fault: Exception, timeout: float, attempts: int) -> TransectError:
        cause = self.redactor.message(str(fault) or type(fault).__name__).rstrip(".")
        if isinstance(fault, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
            return ServiceError(
                f"cannot connect to {self.address}: {cause}.\n"
                "Check the address, and that the service is running."
            )
        if isinstance(fault, httpx.TimeoutException):
            cause = f"no reply in {timeout:g} s"
        return RequestError(cause, attempts=attempts)

    def _note_limit(self, response: httpx.Response, error: RequestError) -> bool:
        """Make all threads keep quiet for as long as the reply asks. False if it does not say."""
        seconds = retry_after(response.headers)
        if error.status == _RATE_LIMITED and seconds is None:
            seconds = stated_wait(response.text)
            if seconds is None and (limit := stated_limit(str(error))):
                seconds = limit[1]
                if seconds <= _LONGEST_WAIT:
                    self._pace.keep_to(*limit)
        if seconds is None:
            return False
        if seconds > _LONGEST_WAIT:
            minutes = math.ceil(seconds / 60)
            raise ServiceError(
                f"{self.address} asks to be left alone for up to {minutes:,} minutes ({error})."
            )
        self._limit_reason = str(error)
        self._pace.keep_quiet(seconds)
        return True


def _backoff(failures: int) -> float:
    longest = min(_FIRST_BACKOFF * 2.0 ** min(failures, 10), _LONGEST_BACKOFF)
    return longest * random.uniform(0.75, 1)


def _fetch(client: httpx.Client, request: httpx.Request, arrival: Future[httpx.Response]) -> None:
    """Read a whole reply, and hang up once nobody waits for it."""
    with suppress(InvalidStateError):
        try:
            with closing(client.send(request, stream=True)) as response:
                content = bytearray()
                for chunk in response.iter_bytes():
                    content += chunk
                    if arrival.cancelled() or len(content) > _LARGEST_REPLY:
                        raise httpx.ReadError(f"the reply is over {_LARGEST_REPLY >> 20} MB")
            headers = [h for h in response.headers.raw if h[0].lower() != b"content-encoding"]
            whole = httpx.Response(response.status_code, headers=headers, content=bytes(content))
        except Exception as error:
            arrival.set_exception(error)
        else:
            arrival.set_result(whole)


def _explanation(body: Any, response: httpx.Response) -> tuple[str, str]:
    """The code and the words of an error, wherever this kind of service puts them."""
    if isinstance(body, list) and body:
        body = body[0]
    if not isinstance(body, dict):
        if response.is_success:
            return "", "the reply is not JSON"
        is_plain = response.text.strip() and not response.text.lstrip().startswith("<")
        return "", response.text if is_plain else response.reason_phrase
    fields = body["error"] if isinstance(body.get("error"), dict) else body
    places = ("explanation", "error", "message", "detail", "responseDetails")
    words = next((fields[place] for place in places if fields.get(place)), response.reason_phrase)
    if (parameter := str(fields.get("param") or "")) not in str(words):
        words = f"{parameter}: {words}"
    return str(fields.get("code") or fields.get("type") or ""), str(words)
