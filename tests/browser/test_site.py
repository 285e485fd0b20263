"""The whole book as a site, built once: its files, and then its pages in a real browser."""

import importlib
import inspect
import io
import pkgutil
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import nbformat
import pytest
from PIL import Image, ImageChops, ImageStat

import chapter_code
from companion.book.layout import notebooks_in
from tests.book import rules
from tests.browser.taught import glossary_terms, lands_in, marked_phrases, plain
from tests.lab import BOOK, copy_book
from tests.website import companion_site, contents, dead_links, offered_wheel, read_pages, unzip
from tools.public_names import exported, look_up

CHAPTERS = sorted(path.stem for path in BOOK.glob("solutions/[0-9][0-9]_*.ipynb"))
PROJECTS = ("first_five_minutes", "one_example_each", "spelling_by_ear", "your_own_search")
DESKTOP, PHONE = {"width": 1300, "height": 900}, {"width": 360, "height": 740}
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return copy_book(tmp_path_factory.mktemp("book"))


@pytest.fixture(scope="module")
def site(book, tmp_path_factory):
    folder = tmp_path_factory.mktemp("www").resolve() / "course"
    assert "Left out" not in companion_site(book, folder)
    return folder


@pytest.fixture(scope="module")
def pages(site):
    return read_pages(site)


@pytest.fixture(scope="module")
def address(site):
    """Served from below the root, as on a department's server."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture
def tab(browser, address):
    """A tab in which a request to another machine, a missing file or an error fails the test."""
    trouble = []

    def refuse(route):
        trouble.append(route.request.url)
        route.abort()

    with browser.new_context(base_url=address, viewport=DESKTOP) as context:
        context.route(lambda url: urlsplit(url).hostname != "localhost", refuse)
        tab = context.new_page()
        tab.on("response", lambda reply: reply.status < 400 or trouble.append(reply.url))
        tab.on("pageerror", lambda error: trouble.append(f"{tab.url}: {error}"))
        tab.on("console", lambda line: line.type != "error" or trouble.append(line.text))
        yield tab
    assert trouble == []


def test_the_contents_follow_the_book(pages):
    chapters = [f"notebooks/{stem}.html" for stem in CHAPTERS]
    assert list(contents(pages["index.html"]).items()) == [
        ("Before you start", ["#", "notebooks/primer.html"]),
        ("Part I. Foundations", chapters[:7]),
        ("Part II. Other forms of learning", chapters[7:13]),
        ("Part III. Putting it together", [*chapters[13:], "notebooks/looking_back.html"]),
        ("Term projects", [f"notebooks/projects/{name}.html" for name in PROJECTS]),
        (
            "Extras",
            [f"notebooks/extras/{n}.html" for n in ("frameworks", "newsgroups", "judged_search")],
        ),
        (
            "Reference",
            ["notebooks/glossary.html", "notebooks/further_reading.html", "api/index.html"],
        ),
    ]
    for stem in CHAPTERS:
        after = pages[f"notebooks/{stem}.html"].find("link", rel="next")["href"]
        assert after == f"../exercises/{stem}.html"


def test_no_link_is_dead(site, pages):
    assert dead_links(site, pages) == []


def test_nothing_links_to_an_email_address(pages):
    assert [name for name, page in pages.items() if page.select('[href^="mailto:" i]')] == []
    assert "NDCG@10" in pages["api/ranking.html"].article.text


def test_every_recorded_picture_table_and_source_is_shown(book, pages):
    for path in notebooks_in(book / "notebooks"):
        name = path.relative_to(book).with_suffix(".html").as_posix()
        shown = pages["index.html" if path.stem == "00_start_here" else name].article
        outputs = rules.outputs(rules.read(path))
        recorded = rules.parse("".join(rules.shown_as(output, "text/html") for output in outputs))
        assert [image["alt"] for image in shown("img")] == [i["alt"] for i in recorded("img")]
        tables = [table.text.split() for table in shown.select(".cell_output table")]
        assert tables == [table.text.split() for table in recorded("table")]
        sources = shown.select(".cell_output .highlight-python:has(.k)")
        assert len(sources) == sum(bool(rules.shown_as(o, "text/markdown")) for o in outputs)
        assert len(shown.select(".still")) == recorded.text.count("Run the notebook to")


def test_the_solutions_are_left_out(book, site, pages):
    for path in site.rglob("*.ipynb"):
        assert not re.search(r'"checker"|"model-answer"|solutions/', path.read_text("utf-8")), path
    assert not [name for name, page in pages.items() if page.select('[href*="solutions"]')]
    for stem in CHAPTERS:
        page = pages[f"exercises/{stem}.html"].article
        cells = rules.read(book / "solutions" / f"{stem}.ipynb").cells
        answers = [cell.source for cell in cells if "answer" in cell.metadata.get("tags", [])]
        assert answers and not [answer for answer in answers if answer in page.text]
        assert "Look for:" not in page.text and "Exercise(" not in page.text
        assert len(page("details")) == sum(cell.source.count("<details>") for cell in cells)
        assert "compare with the solutions" not in " ".join(
            pages[f"notebooks/{stem}.html"].text.split()
        )


def test_the_wheel_has_every_chapters_checks_and_no_solution(book, site):
    files = unzip(offered_wheel(site))
    assert not [name for name in files if "solutions" in name.split("/")]
    for stem in CHAPTERS:
        assert f"chapter_code/_book/exercises/checks/{stem[:2]}.json" in files
        stub = files[f"chapter_code/_book/exercises/checks/blank/{stem}.json"].decode()
        blank = [cell.source for cell in nbformat.reads(stub, 4).cells]
        cells = rules.read(book / "solutions" / f"{stem}.ipynb").cells
        secret = {"answer", "checker", "model-answer", "solution"}
        answers = [cell.source for cell in cells if secret & set(cell.metadata.get("tags", []))]
        assert answers and not set(answers) & set(blank)


def test_the_reference_opens_with_an_import_that_runs(pages):
    introduction = pages["api/index.html"].article.p
    (sample,) = [code.text for code in introduction("code") if " import " in code.text]
    exec(sample, {})
    assert "chapter_code.display.drawings" in introduction.text


def test_the_reference_has_every_public_name(pages):
    packages = [module.name for module in pkgutil.iter_modules(chapter_code.__path__)]
    for name in (name for name in packages if not name.startswith("_")):
        for item in importlib.import_module(f"chapter_code.{name}").__all__:
            assert pages[f"api/{name}.html"].find(id=f"chapter_code.{name}.{item}"), item
    inherited = pages["api/recommenders.html"].find(id="chapter_code.recommenders.Hybrid.recommend")
    assert inherited.find_next("dd").text.strip()


LOOK = """async () => {
    if (document.querySelector(".math")) await MathJax.startup.promise;
    await document.fonts.ready;
    const all = (selector) => [...document.querySelectorAll(selector)];
    const text = (element) => element.textContent;
    return {
        typeset: all(".math mjx-math").filter((math) => math.offsetWidth > 0).length,
        // MathJax shows a command that it does not know in red, and raises no error.
        wrong: all('.math:not(:has(mjx-math)), mjx-merror, mjx-mtext[style*="red"]').map(text),
        blank: all("article img").filter((image) => !image.naturalWidth).map((image) => image.alt),
    };
}"""
CUT_OFF = """() => [...document.querySelectorAll("article :is(pre, .highlight, .output, dt.sig)")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.textContent.slice(0, 60))"""
FAINT = """() => {
    document.getAnimations().forEach((fading) => fading.finish());
    const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const brightness = (colours) => {
        for (const colour of ["white", ...colours]) {
            paint.fillStyle = colour;
            paint.fillRect(0, 0, 1, 1);
        }
        const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((v) => v / 255)
            .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = (box) =>
        box ? [...behind(box.parentElement), getComputedStyle(box).backgroundColor] : [];
    const faint = new Set();
    for (const box of document.querySelectorAll("body *")) {
        const hasText = [...box.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
        const shown = box.checkVisibility({ opacityProperty: true, visibilityProperty: true });
        if (!hasText || !shown) continue;
        const layers = behind(box);
        const [a, b] = [brightness(layers), brightness([...layers, getComputedStyle(box).color])];
        const contrast = Math.max(a, b) / Math.min(a, b);
        const name = `${box.parentElement.className} > ${box.tagName}.${box.className}`;
        if (contrast < 4.5) faint.add(`${name} ${contrast.toFixed(1)}`);
    }
    return [...faint];
}"""
STICKING_OUT = """() => {
    const page = document.documentElement;
    const scrolls = (box) => box.tagName !== "ARTICLE" &&
        (getComputedStyle(box).overflowX === "auto" || scrolls(box.parentElement));
    const out = [...document.querySelectorAll("article :is(pre, table, img, code, mjx-math)")]
        .filter((box) => box.getBoundingClientRect().right > page.clientWidth && !scrolls(box));
    return [page.scrollWidth - page.clientWidth, out.map((box) => box.parentElement.textContent)];
}"""
WRONG_SHADOW = """async () => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    // MathJax makes a long brace by cutting a longer one short, and hides a copy to be read aloud.
    const boxes = document.querySelectorAll("article :not(mjx-container *)");
    const hidesSome = (box) =>
        box.scrollWidth > box.clientWidth + 1 && getComputedStyle(box).overflowX !== "visible";
    return [...boxes].filter((box) => hidesSome(box) !== box.matches(".more-right"))
        .map((box) => box.outerHTML.slice(0, 100));
}"""


def test_every_page_is_typeset_and_fits_a_desktop_and_a_phone(tab, pages):
    typeset, too_wide = 0, {}
    for name, page in pages.items():
        tab.goto(name)
        seen = tab.evaluate(LOOK)
        assert (seen["wrong"], seen["blank"]) == ([], []), name
        typeset += seen["typeset"]
        for size in (PHONE, DESKTOP):
            tab.set_viewport_size(size)
            if (excess := tab.evaluate(STICKING_OUT)) != [0, []]:
                too_wide[name, size["width"]] = excess
            if wrong := tab.evaluate(WRONG_SHADOW):
                too_wide[name, size["width"], "wrong shadow"] = wrong
        if cut_off := tab.evaluate(CUT_OFF):
            too_wide[name, "needs scrolling"] = cut_off
        prose = [
            text
            for text in page.select_one("article, main")(string=re.compile(r"\$|\\[a-z]+"))
            if not text.find_parent(["pre", "code"]) and not text.find_parent(class_="math")
        ]
        assert prose == [], f"{name} has maths that was taken for text"
    assert not too_wide, str(too_wide)
    assert typeset > 500


def shaded_edges(box):
    """The edges at which a box looks clearly different once its shadows are taken away."""
    looks = [
        Image.open(io.BytesIO(box.screenshot(style=style))).convert("L")
        for style in ("", "html[data-theme] { --book-shadow: transparent !important; }")
    ]
    change = ImageChops.difference(*looks)
    width, height = change.size
    edges = {"left": (1, 0, 6, height), "right": (width - 6, 0, width - 1, height)}
    return [edge for edge, area in edges.items() if ImageStat.Stat(change.crop(area)).mean[0] > 30]


@pytest.mark.parametrize(
    "kind",
    [
        "div.math",
        ".cell_input pre",
        ".cell_output pre",
        ".text_html",
        ".pst-scrollable-table-container",
    ],
)
def test_on_a_phone_a_box_that_scrolls_has_a_shadow_where_there_is_more(tab, pages, kind):
    tab.set_viewport_size(PHONE)
    box = tab.locator(f"{kind}.more-right").first
    for name in (name for name, page in pages.items() if page.select(kind)):
        tab.goto(name)
        tab.evaluate(LOOK)
        if tab.evaluate(WRONG_SHADOW) == [] and box.is_visible():
            break
    box = box.element_handle()  # the same box, whatever becomes of its classes
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        tab.wait_for_selector(f"html[data-theme={scheme}]")
        for position, edges in ((0, ["right"]), (10_000, ["left"])):
            box.evaluate("(box, position) => box.scrollTo(position, 0)", position)
            assert shaded_edges(box) == edges, (name, scheme)


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_search_finds_a_term(tab, size):
    tab.set_viewport_size(size)
    tab.goto("index.html")
    tab.get_by_role("button", name="Search").locator("visible=true").first.click()
    tab.get_by_role("searchbox").locator("visible=true").fill("impostor")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/search.html?q=impostor")
    tab.locator("#search-results a").first.click()
    tab.wait_for_url("**/notebooks/08_metric_learning.html*")
    assert "impostor" in tab.locator("article").inner_text()


@pytest.mark.parametrize(
    "query",
    [
        "reparameterization trick",
        "gini impurity",
        "perplexity",
        "Hessian",
        "teacher forcing",
        "early stopping",
        "BM25",
    ],
)
def test_search_lands_where_an_idea_is_taught_with_a_readable_excerpt(tab, pages, query):
    tab.goto(f"search.html?q={query}")
    first = tab.locator("#search-results li").first
    assert first.locator("a").get_attribute("href") in marked_phrases(pages)[plain(query)]
    excerpt = first.locator("p").inner_text()
    assert query.split()[0].lower() in excerpt.lower() and len(excerpt.split()) > 15
    assert not re.search(r"[\\$<]", excerpt) and first.locator("mark").count()


FIND = """async (queries) => {
    const { find } = await import("./_static/find.js");
    const first = {};
    for (const query of queries) {
        const [best] = await find(query);
        first[query] = best ? (await best.data()).meta.address : "";
    }
    return first;
}"""


@pytest.fixture
def first_results(tab):
    """A function from queries to the address that each finds first, or to "" if it finds none."""
    tab.goto("search.html")
    return lambda queries: tab.evaluate(FIND, list(queries))


def test_every_term_of_the_glossary_lands_where_it_is_taught(first_results, pages):
    expected = glossary_terms(pages)
    assert len(expected) > 150
    found = first_results(expected)
    assert {term: at for term, at in found.items() if not lands_in(at, expected[term])} == {}


def test_a_term_that_one_section_marks_lands_there(first_results, pages):
    """Of the terms in bold, only those of several words: a single one may be mere emphasis."""
    marked = marked_phrases(pages)
    in_glossary = set(map(plain, glossary_terms(pages)))
    bold = [tag.text for stem in CHAPTERS for tag in pages[f"notebooks/{stem}.html"]("strong")]
    terms = [term for term in bold if 2 <= len(term.split()) <= 4 and "\\" not in term]
    terms = [t for t in terms if len(marked[plain(t)]) == 1 and plain(t) not in in_glossary]
    assert len(terms) > 50
    found = first_results(terms)
    assert {term: at for term, at in found.items() if at not in marked[plain(term)]} == {}


def test_a_term_may_be_typed_in_other_ways(first_results):
    meant = {
        "tfidf": "TF-IDF",
        "tf idf": "TF-IDF",
        "knn": "k-NN",
        "ndcg@10": "NDCG",
        "SGD": "Stochastic gradient descent",
        "KL divergence": "Kullback–Leibler divergence",
        "bellman equation": "Bellman's equation",
        "behavioral cloning": "Behavioural cloning",
        "regularisation": "regularization",
        "impostors": "impostor",
        "overfitted": "Overfitting",
        "embed": "Embedding",
        "embeddi": "Embedding",
        "backprop": "Backpropagation",
    }
    found = first_results([*meant, *meant.values()])
    assert all(found.values()), found
    assert {typed: found[typed] for typed in meant} == {t: found[m] for t, m in meant.items()}


def test_a_name_in_the_code_lands_in_the_reference(first_results):
    found = first_results(["ndcg_at_k"])
    assert found == {"ndcg_at_k": "api/ranking.html#chapter_code.ranking.ndcg_at_k"}


def test_a_word_that_the_book_lacks_finds_nothing(tab, first_results):
    found = first_results(["xyzzy", "qwerty", "softmax xyzzy", "treehouse", "???"])
    assert not any(found.values()), found
    tab.goto("search.html?q=xyzzy")
    tab.get_by_text("Nothing was found.").wait_for()
    assert tab.locator("#search-results li").count() == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast(tab, scheme):
    tab.emulate_media(color_scheme=scheme)
    chapters = [
        f"{part}/{CHAPTERS[n]}.html" for part in ("notebooks", "exercises") for n in (1, 12)
    ]
    for name in ["index.html", *chapters, "api/ranking.html", "search.html?q=softmax"]:
        tab.goto(name, wait_until="networkidle")
        assert tab.locator("html").get_attribute("data-theme") == scheme
        assert tab.evaluate(FAINT) == [], name


def test_each_chapter_and_exercise_page_offers_its_notebook(book, site, pages):
    for name in (f"{part}/{stem}" for part in ("notebooks", "exercises") for stem in CHAPTERS):
        link = pages[f"{name}.html"].select_one("article a[download]")["href"]
        offered, own = rules.read((site / name).parent / link), rules.read(book / f"{name}.ipynb")
        assert rules.sources(offered, "code") == rules.sources(own, "code")
        assert rules.outputs(offered) == rules.outputs(own)


def test_the_wheel_is_offered_at_home_and_with_every_notebook(site, pages):
    wheel = offered_wheel(site)
    assert pages["index.html"].select(f'.note a[download][href$="{wheel.name}"]')
    for path in site.rglob("*.ipynb"):
        name = path.relative_to(site / "_downloads").with_suffix(".html").as_posix()
        links = pages[name].select("p.download a[download]")
        assert [link["href"].rpartition("/")[2] for link in links] == [path.name, wheel.name]
        assert f"`{wheel.name}`, is on the web site" in rules.read(path).cells[0].source


def test_the_reference_shows_every_default_and_links_to_the_chapter(pages):
    for path in exported():
        package, _, name = path.partition(":")
        page = pages.get(f"api/{package.partition('.')[2]}.html")
        if page is None or not callable(value := look_up(path)):
            continue
        shown = page.find(id=f"{package}.{name}").select(".default_value")
        parameters = inspect.signature(value).parameters.values()
        assert len(shown) == sum(p.default is not p.empty for p in parameters), path
    entry = pages["api/recommenders.html"].find(id="chapter_code.recommenders.EASE").parent
    assert entry.select('a[href*="notebooks/12_"]')


def test_on_a_phone_reach_the_exercises_from_the_menu_and_unfold_a_hint(tab):
    tab.set_viewport_size(PHONE)
    tab.goto("index.html")
    tab.locator(".primary-toggle:visible").click()
    tab.locator(".bd-docs-nav").get_by_role("link", name="2. Softmax").click()
    tab.locator("article").get_by_role("link", name="exercises", exact=True).click()
    tab.wait_for_url("**/exercises/02_softmax_and_nll.html")
    hint = tab.locator("article details").first
    assert not hint.locator("p").is_visible()
    hint.get_by_text("Hint").click()
    assert hint.locator("p").is_visible()
