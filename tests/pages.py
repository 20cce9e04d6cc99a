"""Reading a result's report in a browser, on a phone's screen."""

PHONE = {"width": 390, "height": 844}


def open_report(page, result, folder, view=""):
    """Fails if users' text became an image, an id repeats, or a view is wider than the screen."""
    path = folder / "report.html"
    path.write_text(result.to_html(), encoding="utf-8")
    page.set_viewport_size(PHONE)
    page.goto("about:blank")
    page.goto(path.as_uri())
    assert not page.locator("img").count()
    ids = page.locator("[id]").evaluate_all("all => all.map(each => each.id)")
    assert len(ids) == len(set(ids))
    for name in [*page.locator(".view").evaluate_all("views => views.map(v => v.id)"), view]:
        page.evaluate("name => location.hash = name", name)
        page.wait_for_selector(f"#{name or 'summary'}")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], name


def follow(page, link):
    """Click a link to segments, and give the numbers of those on the first page."""
    page.evaluate("document.getElementById('segment-list').replaceChildren()")
    link.click()
    page.wait_for_selector("#segments.current .segment")
    headings = page.locator(".segment > .muted").all_inner_texts()
    return [int(heading.split()[0].lstrip("#")) for heading in headings]


def marked(page):
    return set(page.locator(".segment mark").all_inner_texts())
