"""Cutting the finished pages into the sections that a search can find."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NOT_PROSE = "div.cell, div.math, a.headerlink, p.download, .toctree-wrapper, .highlight"
BACK_MATTER = {"recap", "sources", "your-own-data", "in-practice", "contents"}


@dataclass
class Section:
    """The text under one heading, without its subsections; or one entry of the API reference."""

    page: str  # its path in the site
    anchor: str
    page_title: str
    heading: str
    body: Any  # a BeautifulSoup tag

    @property
    def address(self) -> str:
        return f"{self.page}#{self.anchor}"

    @property
    def is_in_chapter(self) -> bool:
        """The primer counts as a chapter."""
        return re.match(r"notebooks/(\d|primer)", self.page) is not None

    @property
    def is_back_matter(self) -> bool:
        return self.anchor in BACK_MATTER

    def bold_terms(self) -> list[Any]:
        """The tags of the terms that it sets in bold. A longer run of bold is only emphasis."""
        return [tag for tag in self.body("strong") if len(tag.text.split()) < 6]


def read_sections(site: Path) -> list[Section]:
    """The sections of every page, each page's in reading order."""
    from bs4 import BeautifulSoup

    sections = []
    for path in sorted(site.rglob("*.html")):
        page = path.relative_to(site).as_posix()
        if page.startswith(("_", "search.")):
            continue
        # Only the article is parsed, since the menus around it would take longer still.
        found = re.search(r"<article\b.*</article>", path.read_text("utf-8"), re.DOTALL)
        article: Any = BeautifulSoup(found[0] if found else "", "html.parser").article
        if article is None or article.h1 is None:
            continue
        _keep_only_prose(article)
        title = article.h1.get_text(" ", strip=True)
        # `extract` takes each part out of the one around it, so no text is in two sections.
        for body in [part.extract() for part in article.select("section[id], section > dl.py")]:
            tag = body.find(["h1", "h2", "h3", "h4", "dt"]).extract()
            anchor = body.get("id") or tag["id"]
            is_api_entry = body.name == "dl"
            heading = anchor.rpartition(".")[2] if is_api_entry else tag.get_text(" ", strip=True)
            sections.append(Section(page, anchor, title, heading, body))
    return sections


def _keep_only_prose(article: Any) -> None:
    """A result's excerpt is plain text. Remove the code, and put "…" for all but simple maths."""
    for tag in article.select(NOT_PROSE):
        tag.extract()
    for maths in article.select("span.math"):
        plain = re.sub(r"\\mathbf|[{}]", "", maths.text[2:-2])
        maths.replace_with("…" if re.search(r"[\\^_]", plain) else plain)
