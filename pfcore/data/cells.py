"""Turn a file, some text or a DataFrame into a header and numbered rows of text."""

import csv
import re
from collections.abc import Callable
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from bs4.dammit import UnicodeDammit

Rows = dict[int, list[str]]


class Table(NamedTuple):
    header: list[str]
    rows: Rows  # a file's are numbered by line
    separator: str = ""
    title: str = ""  # whatever stands above the header


def cells(source: Any, is_header: Callable[[list[str]], bool]) -> Table:
    if isinstance(source, str | PathLike) and not re.search("[\r\n]", str(source)):
        source = Path(source).expanduser().read_bytes()
    elif hasattr(source, "read"):
        source = source.read()
    if isinstance(source, str | bytes):
        return _from_text(source if isinstance(source, str) else _decoded(source), is_header)
    frame = pd.DataFrame(source)
    if any(frame.index.names) or not (frame.index.is_unique or frame.index.dtype == int):
        frame = frame.reset_index(allow_duplicates=True)  # it may hold the times, or the patients
    rows = ([str(cell) for cell in row] for row in frame.itertuples(index=False))
    return Table([str(name) for name in frame.columns], dict(enumerate(rows, start=1)))


def _decoded(raw: bytes) -> str:
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError("This is a workbook. Save it as CSV, or pass pandas.read_excel(file).")
    text = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"])  # or what its BOM says
    return text.unicode_markup or ""


def _from_text(text: str, is_header: Callable) -> Table:
    """The header is the first line that names the columns, and it shows what separates them."""
    if not text.strip():
        raise ValueError("The table is empty. Its first line names the columns: time,conc,dose.")
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    for top, line in enumerate(lines[:100]):
        for separator in ",;\t| ":
            header = _split([line], separator)
            if header and is_header(header[1]):
                rows = {top + n: row for n, row in _split(lines[top:], separator, top).items()}
                return Table(rows.pop(top + 1), rows, separator, "\n".join(lines[:top]))
    first = next((line for line in lines if re.search("time|conc|dose", line, re.I)), lines[0])
    return Table([first[:200]], {})


def _split(lines: list[str], separator: str, top: int | None = None) -> Rows:
    if separator == " ":
        return _aligned(lines)
    dialect: Any = {"delimiter": separator, "skipinitialspace": True, "strict": top is not None}
    reader, rows, start = csv.reader((f"{line.rstrip()}\n" for line in lines), **dialect), {}, 1
    try:
        for row in reader:
            if any(cell.partition("\n")[2].count(separator) > 1 for cell in row):
                raise csv.Error("a quoted cell has swallowed the next row")
            rows[start], start = row, reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Row {(top or 0) + start}: is a quotation mark unmatched? ({error})"
        ) from None
    return rows


def _aligned(lines: list[str]) -> Rows:
    """Cells that spaces set apart. If some are empty, only their alignment can place the rest."""
    header = re.sub(r"(?<=\w) (?=[(\[])", "_", lines[0])  # a unit belongs to its name
    body = {n: re.sub(r"< (?=\d)", " <", line) for n, line in enumerate(lines[1:], start=2)}
    rows = {1: header} | {n: line.expandtabs() for n, line in body.items() if line.strip(" -=\t")}
    words = {n: line.split() for n, line in rows.items()}
    if all(len(row) == len(words[1]) for row in words.values()):
        return words
    options = {"header": None, "dtype": str, "na_filter": False, "infer_nrows": len(rows)}
    table = pd.read_fwf(StringIO("\n".join(rows.values())), **options).to_numpy().tolist()
    if table[0] != words[1]:
        n = next(n for n, row in words.items() if len(row) != len(words[1]))
        raise ValueError(
            f"Row {n} has {len(words[n])} cells for {len(words[1])} columns, and the cells do not "
            "line up under their names. Separate them by commas, or write . for an empty one."
        )
    return dict(zip(rows, table, strict=True))
