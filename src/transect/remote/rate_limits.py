"""How long a service wants to be left alone, and keeping to that in every thread."""

import math
import re
import threading
import time
from collections import deque
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz

SECONDS = {"ms": 0.001, "s": 1.0, "m": 60.0, "h": 3600.0, "d": 86400.0}
# LibreTranslate sends no Retry-After, and says `Slowdown: 20 per 1 minute`.
_STATED_LIMIT = re.compile(r"(\d+) per (\d+ )?(second|minute|hour|day)", re.I)
_STATED_WAIT = re.compile(r"(?:again|retry) (?:in|after) ((?:[\d.]+ ?(?:ms|[smh])[a-z]*)+)", re.I)
_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?(ms|[smh])", re.I)
_MARGIN = 1.02  # for the time that a request takes to arrive


class Pace:
    """When the next request may go. A limit is the account's, so all threads share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._quiet_until = 0.0
        self._window = 0.0
        self._sent: deque[float] = deque(maxlen=0)

    def keep_quiet(self, seconds: float) -> None:
        with self._lock:
            self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)

    def keep_to(self, requests: int, window: float) -> None:
        """Stay under the limit from now on: LibreTranslate bans those who keep passing it."""
        with self._lock:
            self._window, self._sent = window, deque(self._sent, maxlen=requests)

    def take_turn(self) -> float:
        """0 if the request may go now, or else the seconds after which to ask again."""
        with self._lock:
            now, sent = time.monotonic(), self._sent
            free = sent[0] + self._window if sent and len(sent) == sent.maxlen else 0
            if (left := max(free, self._quiet_until) - now) > 0:
                return left
            sent.append(now)
            return 0


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply asks us to wait, given as a number or as a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if not (value := headers.get(name)):
            continue
        try:
            seconds = float(value) * unit
        except ValueError:
            if not (date := parsedate_tz(value)):
                continue
            sent = parsedate_tz(headers.get("date", ""))  # its clock may differ from ours
            seconds = mktime_tz(date) - (mktime_tz(sent) if sent else time.time())
        if math.isfinite(seconds):
            return max(seconds, 0)
    return None


def stated_limit(message: str) -> tuple[int, float] | None:
    """The requests and the seconds of a limit that an error message states."""
    if not (match := _STATED_LIMIT.search(message)):
        return None
    return int(match[1]), int(match[2] or 1) * SECONDS[match[3][0].lower()] * _MARGIN


def stated_wait(message: str) -> float | None:
    """The seconds in `Please try again in 1m20s`."""
    if not (match := _STATED_WAIT.search(message)):
        return None
    return sum(float(n) * SECONDS[unit.lower()] for n, unit in _DURATION.findall(match[1]))
