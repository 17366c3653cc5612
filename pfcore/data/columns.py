"""What a table's columns mean. One that could change a row's meaning is never ignored unasked."""

import re
from collections.abc import Collection
from functools import cache

Row = dict[str, str]
REQUIRED = ("time", "conc", "dose")
UNDERSTOOD = (*REQUIRED, "route", "evid", "mdv", "blq", "lloq")
SYNONYMS = {
    "concentration": "conc",
    "reading": "conc",
    "bql": "blq",
    "bloq": "blq",
    "cens": "blq",
    "loq": "lloq",
}
UNITS = {
    "time": ("h", "hr", "hrs", "hour", "hours"),
    "conc": ("mg/L", "mg L-1", "µg/mL", "ug/mL", "mcg/mL"),
    "dose": ("mg/kg",),
}
NO = {"", "0", "0.0", "no", "n", "false"}
EMPTY = {"", ".", "-", "–", "—", "na", "n/a", "nan", "none", "<na>", "#n/a"}

PUNCTUATION = re.compile(r"[\W_]")
NOTES = re.compile(r"(note|comment|remark)s?")
PATIENTS = re.compile(r".*(subj|patient).*|(pat|pt)?.?id")
# These change a row's meaning even if they are the same in every row.
ACTIVE = re.compile(
    r"addl|ii|ss|rate|tau|iv|bolus|t?inf(usion)?.*|.*doses"
    r"|(dur|excl|ignor|omit|censor|freq|regimen|interval|steady|dos[ei]).*"
)
REGIMENS = re.compile(r"q ?\d+ ?h|[btq]\.?i?\.?d\.?")
OTHER_UNITS = re.compile(
    r"\b([npuμ]g|mcg|[mnuμ]mol) ?/ ?l\b|\b[mnp]g ?/ ?[md]l\b|\bin (min|days)"
    r"|^(min(ute)?s?|days?|mg|[nuμ]m)$"
)
OTHER_ROUTES = re.compile(r"\b(i\.?[vm]|s\.?c|bolus|(infus|intra[vm]|subcut|inject)\w*)\b")


def tidy(cell: str) -> str:
    text = cell.strip().casefold()
    return "" if text in EMPTY else text


def name_and_unit(heading: str) -> tuple[str, str]:
    """Such as ("time", "h"), from "Time (h)", "time [h]" or "time_h"."""
    text = heading.strip().casefold().lstrip("#").strip()
    found = re.fullmatch(r"(\w+?)[ _]*[(\[](.*)[)\]]", text)
    found = found or re.fullmatch(
        r"(time|conc|concentration|dose)[ _](h\w*|min\w*|[mnuμ]c?g.*)", text
    )
    name, unit = found.groups() if found else (text, "")
    return SYNONYMS.get(name, name), unit


def is_header(headings: list[str]) -> bool:
    return set(REQUIRED) <= {name_and_unit(heading)[0] for heading in headings}


def check_title(title: str) -> None:
    """The lines above the header are not read, so they must not change its meaning."""
    for n, line in enumerate(title.casefold().splitlines(), start=1):
        parts = [line, *map(str.strip, re.split(r"[,;\t|]", line))]
        for found in filter(None, [OTHER_ROUTES.search(line), *map(OTHER_UNITS.search, parts)]):
            raise ValueError(
                f"Row {n}, above the header, says {found[0]!r}. Only h, mg/L and mg/kg are read, "
                "and a route only from a column called route. Put that right, and delete the row."
            )


def understood(
    header: list[str], table: dict[int, list[str]], ignore: Collection[str]
) -> dict[int, Row]:
    """The cells of the columns that we read, by name, once the others are shown not to matter."""
    ignored, width = (
        {name.strip().casefold() for name in ignore},
        max(map(len, [header, *table.values()])),
    )
    header = [name.strip() or f"column {j + 1}" for j, name in enumerate(_padded(header, width))]
    if not is_header([name for name in header if name.casefold() not in ignored]):
        raise ValueError(
            f"The table must name the columns time, conc and dose in one row, with commas, "
            f"semicolons or tabs between them; found {header}. "
            "From NONMEM: DV is conc, and AMT divided by the weight is dose."
        )
    table = {n: _padded([*map(tidy, row)], width) for n, row in table.items()}
    table = {n: row for n, row in table.items() if "".join(row).strip("-: ")}
    columns, others = {}, {}
    for j, heading in enumerate(header):
        values, (name, unit) = {n: row[j] for n, row in table.items()}, name_and_unit(heading)
        if heading.casefold() in ignored:
            continue
        if name in columns:
            raise ValueError(
                f"Two columns hold the {name}. Keep one, or pass ignore=[{heading!r}]."
            )
        if name not in UNDERSTOOD:
            others[j] = values
        elif unit and (like := name.replace("lloq", "conc")) in UNITS and not _is_unit(unit, like):
            raise ValueError(
                f"The column {heading!r} must be in {UNITS[like][0]}, and say no more."
            )
        else:
            columns[name] = values

    rows = {n: {name: columns.get(name, {}).get(n, "") for name in UNDERSTOOD} for n in table}
    rows = {n: row for n, row in rows.items() if not all(_is_unit(row[c], c) for c in REQUIRED)}
    for j, values in others.items():
        if doubt := _doubt(header[j], {n: values[n] for n in rows}, rows):
            raise ValueError(
                f"{doubt} If it makes no difference, pass ignore={[*ignore, header[j]]}."
            )
    return rows


def _doubt(heading: str, values: dict[int, str], rows: dict[int, Row]) -> str | None:
    """Why a column that we do not read might matter. Notes, constants and row numbers do not."""
    name, filled = name_and_unit(heading)[0], {n: value for n, value in values.items() if value}
    for n, value in filled.items():
        found = f"Row {n}: the column {heading} has {value!r}"
        if rows[n]["dose"] not in NO and not rows[n]["route"] and OTHER_ROUTES.search(value):
            return f"Row {n} names a route under {heading}. Write it in a column called route."
        if _is_unit(value, *UNITS):
            continue
        if "unit" in name or OTHER_UNITS.search(value):
            return f"{found}, but only h, mg/L and mg/kg are read. Convert the numbers."
        if REGIMENS.fullmatch(value) or (ACTIVE.fullmatch(name) and value not in NO):
            return (
                f"{found}, which is not supported. Write each dose on its own row, and delete any "
                "row that is to be left out. There are no infusions."
            )
    distinct = set(values.values())
    if PATIENTS.fullmatch(name):
        several = len(distinct - {""}) > 1
        return (
            f"The column {heading} holds several patients. Give one at a time." if several else None
        )
    numbering = name in ("column 1", "unnamed: 0") and all(map(str.isdigit, distinct))
    constant = len(distinct) <= 1 or distinct <= NO
    units = all(_is_unit(value, *UNITS) for value in filled.values())
    if constant or units or NOTES.fullmatch(name):
        return None
    if numbering and len(distinct) == len(values):
        return None
    n, value = next(iter(filled.items()))
    if name.startswith("column "):
        return f"Row {n}: {heading} has no name, but holds {value!r}. Has a comma split a number?"
    return (
        f"The column {heading} varies (row {n} has {value!r}). It is not understood, and could "
        "change what a row means."
    )


def _is_unit(text: str, *columns: str) -> bool:
    """Is it a way to write the unit of one of these columns?"""
    return PUNCTUATION.sub("", text) in _spellings(columns)


@cache
def _spellings(columns: tuple[str, ...]) -> set[str]:
    return {PUNCTUATION.sub("", unit.casefold()) for column in columns for unit in UNITS[column]}


def _padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))
