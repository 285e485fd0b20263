"""The files that static/find.js searches: Pagefind's index, and the book's terms and words."""

import asyncio
import html
import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.book.files import write_text
from companion.site.sections import Section, read_sections
from companion.site.terms import find_terms

# How much a word counts in Pagefind's ranking, by where it stands.
CHAPTER_TEXT, CHAPTER_HEADING, CHAPTER_BOLD = 1, 7, 10
OTHER_TEXT, OTHER_HEADING = 0.3, 2


def write_search_index(site: Path) -> None:
    from pagefind.index import IndexConfig, PagefindIndex

    sections = read_sections(site)

    async def write(entries: str) -> None:
        config = IndexConfig(output_path=str(site / "_search"), force_language="en")
        async with PagefindIndex(config=config) as index:
            await index.add_directory(entries)

    # Pagefind takes a tenth of a second to answer any request, so it gets all the sections in one.
    with TemporaryDirectory(prefix="companion-search-") as entries:
        for number, section in enumerate(sections):
            write_text(Path(entries, f"{number:05}.html"), _without_dashes(_entry(section)))
        asyncio.run(write(entries))
    for unused in site.glob("_search/pagefind-*ui.*"):
        unused.unlink()
    vocabulary = {"terms": find_terms(sections), "words": _words_in(sections)}
    write_text(site / "_search" / "vocabulary.json", json.dumps(vocabulary))


def _entry(section: Section) -> str:
    """A section as a small page for Pagefind. The filter lets find.js ask for it by address."""
    heading_weight, text_weight = OTHER_HEADING, OTHER_TEXT
    if section.is_in_chapter and not section.is_back_matter:
        heading_weight, text_weight = CHAPTER_HEADING, CHAPTER_TEXT
        for term in section.bold_terms():
            term["data-pagefind-weight"] = CHAPTER_BOLD
    label = section.page_title
    if section.heading != section.page_title:
        label += f": {section.heading}"
    return (
        '<html lang="en"><body>'
        f'<p data-pagefind-meta="title" data-pagefind-ignore>{html.escape(label)}</p>'
        '<p data-pagefind-meta="address" data-pagefind-filter="address" data-pagefind-ignore>'
        f"{html.escape(section.address)}</p>"
        f'<p data-pagefind-weight="{heading_weight}">{html.escape(section.heading)}.</p>'
        f'<div data-pagefind-weight="{text_weight}">{section.body.decode_contents()}</div>'
        "</body></html>"
    )


def _without_dashes(text: str) -> str:
    """Pagefind would take "Kullback–Leibler" for one word. find.js does the same to a query."""
    return re.sub(r"(?<=\w)–(?=\w)", " ", text)


def _words_in(sections: list[Section]) -> list[str]:
    text = " ".join(f"{section.heading} {section.body.get_text(' ')}" for section in sections)
    return sorted(set(re.findall(r"[^\W_]+", text.lower())))
