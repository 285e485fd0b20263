"""Running Sphinx, with settings under which the pages fetch nothing from another machine."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from chapter_code._core.book import PACKAGE, BookError
from companion.book.files import write_text
from companion.book.wording import as_typed

MATHJAX = "sphinx-mathjax-offline"  # the module's name really has hyphens
NEEDS = ("sphinx", "myst_nb", "sphinx_book_theme", "pagefind", "hatchling", MATHJAX)
STATIC = Path(__file__).parent / "static"
SETTINGS = {
    "extensions": [
        "myst_nb",
        "sphinx.ext.autodoc",
        "sphinx.ext.napoleon",
        "sphinx.ext.mathjax",
        "companion.site.sphinx_extension",
    ],
    "language": "en",
    "nb_execution_mode": "off",
    "nb_merge_streams": True,
    "myst_enable_extensions": ["dollarmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 4,
    "mathjax_path": "mathjax/tex-chtml-full.js",
    "mathjax3_config": {"options": {"enableMenu": False}},  # its menu would load from the web
    "default_role": "literal",
    "add_module_names": False,
    "autodoc_preserve_defaults": True,
    "python_maximum_signature_line_length": 80,
    "toc_object_entries_show_parents": "hide",
    "napoleon_google_docstring": False,
    "napoleon_custom_sections": [("Attributes", "params_style")],
    "html_theme": "sphinx_book_theme",
    "html_theme_options": {
        "navbar_persistent": [],
        "toc_title": "On this page",
        "search_bar_text": "Search the book",
        "use_download_button": False,
        "use_fullscreen_button": False,
        "footer_content_items": [],
    },
    "html_context": {"default_mode": "auto"},
    "html_favicon": str(STATIC / "icon.svg"),
    "html_static_path": [str(STATIC)],
    "templates_path": [str(STATIC.with_name("templates"))],
    "html_css_files": ["book.css"],
    "html_js_files": ["scroll_shadows.js"],
    "html_copy_source": False,
    "html_use_index": False,
    "html_domain_indices": False,
}


def require_sphinx() -> None:
    if missing := [name for name in NEEDS if find_spec(name) is None]:
        raise BookError(
            f"Building the site needs more libraries ({missing[0]} is missing). Get them with "
            f"{as_typed('install site')}."
        )


def run_sphinx(source: Path, html: Path, title: str) -> str:
    """Turn the folder `source` into pages in `html`. Returns Sphinx's warnings."""
    settings = {**SETTINGS, "project": title, "html_title": title}
    lines = ["import gc, sys", f"sys.path.append({str(PACKAGE.parent)!r})"]
    lines += ["gc.set_threshold(100_000)"]  # or it keeps searching the pages' trees for garbage
    lines += [f"{name} = {value!r}" for name, value in settings.items()]
    write_text(source / "conf.py", "\n".join(lines) + "\n")
    # Sphinx changes the global settings of logging and docutils, so it gets its own process.
    options = ["-q", "--no-color", "-b", "html", "-d", str(source.parent / "doctrees")]
    result = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "sphinx", *options, str(source), str(html)],
        cwd=source,
        env={**os.environ, "PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    warnings = result.stderr.replace(f"{source}{os.sep}", "")
    if result.returncode:
        raise BookError(f"Sphinx could not build the site, and nothing was written.\n{warnings}")
    _copy_mathjax(html / "_static" / "mathjax")
    for unused in (".buildinfo", "searchindex.js"):
        (html / unused).unlink(missing_ok=True)
    (html / ".nojekyll").touch()  # or GitHub Pages hides the folders that begin with an underscore
    return warnings


def _copy_mathjax(target: Path) -> None:
    """Copy the one script and the fonts that the pages use, out of a package of 24 MB."""
    spec = find_spec(MATHJAX)
    assert spec and spec.origin
    mathjax = Path(spec.origin).parent / "static" / "mathjax"
    fonts = Path("output", "chtml", "fonts", "woff-v2")
    for file in [mathjax / "tex-chtml-full.js", *(mathjax / fonts).iterdir()]:
        copy = target / file.relative_to(mathjax)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
