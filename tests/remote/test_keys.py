import pytest

from transect.errors import TransectError
from transect.remote.addresses import parse_address
from transect.remote.keys import find_key
from transect.remote.secrets import Redactor

KEY = "zq81-7Hd02kfLw93mXb55Tt0"


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", f" {KEY}\r\n")


@pytest.mark.parametrize(
    ("url", "is_sent"),
    [
        ("https://api.openai.com/v1", True),
        ("https://API.openai.com:443/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example.org/v1", False),
        ("https://api.openai.com@example.org/v1", False),
        ("http://localhost:8000/v1", False),
    ],
)
def test_a_providers_key_is_chosen_for_that_provider_alone(url, is_sent):
    assert find_key(parse_address(url), None) == (KEY if is_sent else None)


def test_the_user_can_choose_another_host(monkeypatch):
    address = parse_address("http://localhost:8000/v1")
    assert find_key(address, "OPENAI_API_KEY") == KEY
    monkeypatch.setenv("OPENAI_BASE_URL", "http://localhost:8000/v1/")
    assert find_key(address, None) == KEY


def test_bad_variables_are_errors_that_show_no_key(monkeypatch):
    address = parse_address("http://localhost")
    monkeypatch.setenv("PASTED", f"“{KEY}”")
    for variable, message in [("NOT_SET", "NOT_SET is"), (KEY, "not the key"), ("PASTED", "Copy")]:
        with pytest.raises(TransectError, match=message) as caught:
            find_key(address, variable)
        assert KEY not in str(caught.value)


def test_a_published_address_has_no_key():
    address = parse_address(f"https://me:{KEY}@example.org:8443/{KEY}/v1/?k={KEY}#m?key={KEY}")
    assert (str(address), address.fragment) == ("https://example.org:8443/[hidden]/v1", "m")
    assert KEY not in repr(address)


@pytest.mark.parametrize("url", ["localhost:8000", "ftp://host", "http://", "http://host:port"])
def test_half_an_address(url):
    with pytest.raises(TransectError, match="full address"):
        parse_address(url)


@pytest.mark.parametrize("echo", [KEY, KEY[:16], KEY[-14:], "sk-proj-ab****wxyz"])
def test_an_echoed_key_is_hidden_whole_or_in_part(echo):
    assert Redactor().message(f"Bad key:\n{echo} \x1b") == "Bad key: [hidden] "


def test_a_stand_in_key_does_not_damage_translations(monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "password")
    text = "an EMPTY password, not-needed, whatever, PASSWORD"
    for key in ("EMPTY", "not-needed", "whatever", "PASSWORD"):
        assert Redactor([key]).output(f"{text} {KEY}", "source") == f"{text} [hidden]"
