"""`serve --pair`: APy's API, and the page that explains words."""

import json
import subprocess

import httpx
import pytest
from playwright.sync_api import expect

from tests.serving import Site


@pytest.fixture(scope="module")
def site(program, tmp_path_factory):
    program("apertium")
    with Site("--pair", "eng-spa", "--pair", "eu-en", cwd=tmp_path_factory.mktemp("no-db")) as site:
        yield site


@pytest.fixture
def client(site):
    with httpx.Client(base_url=site.url, timeout=120) as client:
        yield client


def translated(reply):
    assert reply.json()["responseStatus"] == reply.status_code == 200
    return reply.json()["responseData"]["translatedText"]


def test_pairs_are_listed_as_apy_lists_them(client):
    def listed(path):
        return ["-".join(pair.values()) for pair in client.get(path).json()["responseData"]]

    assert listed("/listPairs") == listed("/list?q=pairs") == ["eng-spa", "eus-eng"]
    assert listed("/listPairs?include_deprecated_codes=true")[2:] == ["en-es", "eu-en"]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("txt", "The zorblax eats 100% [fish] + <b>rice</b>.\n\nA café?"),
        ("html", '<p class="red house">A <b>red</b> house &amp; a dog.</p><p>The cat.</p>'),
        ("html", 'The <a href="/big/dog">big dog</a> eats<!-- a cat --><script>red()</script>'),
    ],
)
def test_it_gives_what_apertium_gives(client, program, kind, text):
    if kind == "html":
        program("tf-extract")  # without Transfuse, apertium falls back on an older deformatter
    expected = subprocess.check_output(["apertium", "-f", kind, "eng-spa"], input=text, text=True)
    fields = {"langpair": "eng|spa", "q": text, "format": kind}
    assert translated(client.post("/translate", data=fields)) == expected


def test_the_ways_that_clients_ask(client):
    fields = {"langpair": "en|es", "q": "The red zorblax.", "markUnknown": "no"}
    multipart = {name: (None, value) for name, value in fields.items()}
    plain = client.get("/translate", params=fields, headers={"origin": "https://example.org"})
    assert translated(plain) == translated(client.post("/translate", files=multipart))
    assert translated(plain) == "El rojo zorblax."
    assert plain.headers["access-control-allow-origin"] == "*"
    padded = client.get("/translate", params=fields | {"callback": "_jqjsp"}).text
    assert json.loads(padded.removeprefix("_jqjsp(")[:-1]) == plain.json()
    rules = client.post("/explain", data=fields, headers={"origin": "https://example.org"})
    assert "access-control-allow-origin" not in rules.headers and "/usr/share" not in rules.text


@pytest.mark.parametrize(
    ("query", "explanation"),
    [
        ("langpair=eng|jpn&q=a", "That pair is not installed"),
        ("langpair=|&q=a", "That pair is not installed"),
        ("langpair=eng-spa&q=a", "That pair is invalid, use e.g. eng|spa"),
        ("langpair=eng|spa", "Missing argument q"),
        ("langpair=eng|spa&q=a&callback=alert(1)", "The callback must be the name of a function"),
    ],
)
def test_errors_have_apys_form(client, query, explanation):
    reply = client.get(f"/translate?{query}")
    error = {"status": "error", "code": 400, "message": "Bad Request", "explanation": explanation}
    assert (reply.status_code, reply.json()) == (400, error)


def test_a_click_on_a_word_explains_it(site, page):
    page.goto(site.url)
    page.get_by_role("textbox").fill("The zorblax has red houses.")
    output = page.locator("#translation")
    expect(output).to_have_text("El zorblax tiene casas rojas.", timeout=60_000)
    output.get_by_role("button", name="casas").click()
    expect(page.locator("#why")).to_contain_text("house<n><pl>")
    expect(page.locator("#why")).to_contain_text("apertium-eng-spa.eng-spa.t1x:")
    expect(page.locator("#why")).to_contain_text("house<vblex><pri><p3><sg> by the tagger")
    output.get_by_role("button", name="zorblax").press("Enter")
    expect(page.locator("#why")).to_contain_text("does not know this word")
    page.get_by_role("textbox").fill("etxea")
    page.get_by_role("combobox").select_option("eus|eng")
    expect(output).to_have_text("The house", timeout=60_000)
