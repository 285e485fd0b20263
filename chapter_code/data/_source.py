"""Opening the table that a path means: a text file, a workbook, or one file in a zip archive."""

import io
import os
import zipfile
import zlib
from collections.abc import Collection

from ._delimited import UNIT, Delimited
from ._text import File, encoding_of, existing_path, pieces_of
from ._workbook import sheet_as_text

TABLE_SUFFIXES = (".csv", ".tsv", ".dat", ".data", ".txt")
NOT_TABLES = (".", "readme", "licen")  # how their names start
MOST_BYTES, MOST_CELLS = 300_000_000, 50_000_000  # of a table, and of any workbook


def open_table(
    path: str | os.PathLike[str],
    sep: str | None,
    encoding: str | None,
    sheet: str | None,
    most_bytes: int = MOST_BYTES,
    usual: Collection[str] = (),
) -> Delimited:
    """The table as text. Of several in an archive, the one with a `usual` name is taken."""
    path = existing_path(path)
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Name one file in it.")
    _check_size(path, path.stat().st_size, most_bytes)
    with path.open("rb") as file:
        if file.read(4) != b"PK\x03\x04":
            return Delimited(path, _as_utf8(path, encoding), sep)
    try:
        with zipfile.ZipFile(path) as archive:
            if "xl/workbook.xml" in archive.namelist():
                _check_size(path, sum(part.file_size for part in archive.filelist), MOST_BYTES)
                return Delimited(path, sheet_as_text(path, sheet, MOST_CELLS).encode(), UNIT)
            table = _only_table(archive, usual)
            _check_size(table, archive.getinfo(table.at).file_size, most_bytes)
            return Delimited(table, _as_utf8(table, encoding), sep)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(f"{path} is a damaged workbook or zip, or is locked: {error}") from None


def _as_utf8(path: File, encoding: str | None) -> bytes:
    pieces = pieces_of(path, encoding_of(path, encoding), lambda f: f.read(1 << 20) + f.readline())
    data = io.BytesIO()  # `join` would hold the whole file twice
    data.writelines(map(str.encode, pieces))
    return data.getvalue()


def _only_table(archive: zipfile.ZipFile, usual: Collection[str]) -> zipfile.Path:
    names = {file: file.rpartition("/")[2].lower() for file in archive.namelist()}
    tables = [file for file in names if names[file].endswith(TABLE_SUFFIXES)]
    tables = [file for file in tables if not names[file].startswith(NOT_TABLES)]
    tables = [file for file in tables if names[file] in usual] or tables
    if len(tables) != 1:
        found = ", ".join(tables[:8]) or "no CSV or TSV file"
        raise ValueError(f"{archive.filename} holds {found}. Unpack it, and name one file.")
    return zipfile.Path(archive, tables[0])


def _check_size(path: File, size: int, most: int) -> None:
    if size > most:
        raise ValueError(f"{path} holds {size / 1e6:,.0f} MB, past the limit of {most / 1e6:,g}")
