"""What a table's columns mean. One that could change a row's meaning is never ignored unasked."""

import re
from collections.abc import Collection

Row = dict[str, str]
REQUIRED = ("time", "conc", "dose")
UNDERSTOOD = (*REQUIRED, "route", "evid", "mdv", "blq")
SYNONYMS = {"concentration": "conc", "reading": "conc", "bql": "blq", "bloq": "blq", "cens": "blq"}
UNITS = {
    "time": ("h", "hr", "hrs", "hour", "hours"),
    "conc": ("mg/L", "µg/mL", "ug/mL", "mcg/mL"),
    "dose": ("mg/kg",),
}
NO = {"", "0", "0.0", "no", "n", "false"}
EMPTY = {"", ".", "-", "–", "—", "na", "n/a", "nan", "none", "<na>"}

NOTES = re.compile(r"(note|comment|remark)s?")
PATIENTS = re.compile(r".*(subj|patient).*|(pat|pt)?.?id")
# These change a row's meaning even if they are the same in every row.
ACTIVE = re.compile(r"addl|ii|ss|rate|dur(ation)?|t?inf(usion)?.*|(excl|ignor|omit|censor).*")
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
        elif name in UNITS and unit and not _is_unit(unit, name):
            raise ValueError(f"The column {heading!r} must be in {UNITS[name][0]}. Convert it.")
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
        if "unit" in name and not any(_is_unit(value, column) for column in UNITS):
            return f"{found}, but only h, mg/L and mg/kg are read. Convert the numbers."
        if ACTIVE.fullmatch(name) and value not in NO:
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
    if constant or "unit" in name or NOTES.fullmatch(name):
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


def _is_unit(text: str, column: str) -> bool:
    known = {re.sub(r"[\W_]", "", unit.casefold()) for unit in UNITS[column]}
    return re.sub(r"[\W_]", "", text) in known


def _padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))
