"""Read a patient's table as it was meant, or stop and say which row is in doubt."""

import math
import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any

from pfcore.data.columns import NO, UNITS, Row, check_title, is_header, understood
from pfcore.data.records import Dose, Reading, Record

BELOW_LIMIT = {"blq", "bql", "bloq", "<loq", "<lloq"}
ROUTES = dict.fromkeys(["", "oral", "po"], "oral") | dict.fromkeys(
    ["bolus", "iv", "ivbolus"], "bolus"
)
THOUSANDS = r"[<\s]*[1-9]\d?\d?{}\d\d\d"  # as in 1,500, which may be 1500 or 1.5


def read_record(source: Any, limit: float | None = None, *, ignore: Collection[str] = ()) -> Record:
    """Read a table from a file's name, an open file, text, a DataFrame or a dictionary of columns.

    The columns are time (h), conc (mg/L), dose (mg/kg) and, if not every dose is oral, route.
    A conc may be empty, a number, "<0.1", or "BLQ" for below `limit`. A conc of 0 is censored at 0.
    Any other column that could matter is an error, unless its name is in `ignore`.
    """
    from pfcore.data.cells import cells  # pandas is slow to import, and only this needs it

    if limit is not None and not 0 < limit < math.inf:
        raise ValueError(f"limit is the assay's limit of quantification, in mg/L; got {limit!r}.")
    header, table, separator, title = cells(source, is_header)
    check_title(title)
    rows = understood(header, table, [ignore] if isinstance(ignore, str) else ignore)
    numbers = [row[column] for row in rows.values() for column in UNITS]
    commas = any("," in text and not re.fullmatch(THOUSANDS.format(","), text) for text in numbers)

    readings: dict[float, list[Reading]] = {}
    doses: dict[float, tuple[int, Dose]] = {}
    events = {}
    for n, row in rows.items():
        try:
            if not any(row[column] for column in UNITS) and row["evid"] in NO:
                continue
            time, reading, dose = events[n] = _event(row, limit, commas)
            if dose and time in doses:
                raise ValueError(
                    f"row {doses[time][0]} has a dose at the same time. Is one a repeat, a slip or "
                    "another patient's? If not, add them up"
                )
        except ValueError as error:
            raise ValueError(f"Row {n}: {error}.") from None
        readings.setdefault(time, []).extend([reading] if reading else [])
        if dose:
            doses[time] = n, dose

    if not doses:
        raise ValueError("The table has no dose. Put each on the row for the time it was given.")
    _query_shared_rows(events, rows, separator)
    stray = [
        n for n in rows if rows[n]["dose"] in NO and rows[n]["route"] not in ("", "oral", "po")
    ]
    if stray and not all(rows[n]["route"] for n, _ in doses.values()):
        raise ValueError(
            f"Row {stray[0]} has a route but no dose. Write each route beside its dose."
        )
    for time, (n, dose) in doses.items():
        if dose.route == "bolus" and readings[time]:
            raise ValueError(
                f"Row {n}: a bolus and a sample share the time {time:g}. Give the sample an "
                "earlier time if it was taken before the dose, or a later one if after."
            )
    times = tuple(sorted(readings))
    at_each = tuple(tuple(readings[time]) for time in times)
    return Record(times, at_each, tuple(dose for _, dose in doses.values()))


def _event(
    row: Row, limit: float | None, commas: bool
) -> tuple[float, Reading | None, Dose | None]:
    """One row's time, sample and dose."""
    time = _number("time", row["time"], commas)
    amount = _number("dose", row["dose"] or "0", commas)
    evid, mdv = (row[column].removesuffix(".0") for column in ("evid", "mdv"))
    if evid not in ("", "0", "1", "2") or mdv not in ("", "0", "1"):
        raise ValueError("only an evid of 0, 1 or 2 and an mdv of 0 or 1 are understood")
    if evid and bool(amount) != (evid == "1"):
        raise ValueError(f"evid is {evid}, but the dose is {amount:g}. A dose's row has evid 1")
    if amount and (route := re.sub(r"\W", "", row["route"])) not in ROUTES:
        raise ValueError(f"route must be oral or bolus, not {row['route']!r}")
    dose = Dose(time, amount, ROUTES[route]) if amount else None

    reading = _reading(row, limit, commas) if mdv != "1" else None
    if reading and evid in ("1", "2"):
        if reading.value:
            raise ValueError(f"evid {evid} means no sample, but conc is {reading}. Give it a row")
        reading = None  # a 0 that only fills the cell
    return time, reading, dose


def _reading(row: Row, limit: float | None, commas: bool) -> Reading | None:
    text, flag = re.sub("^(≤|<=)", "<", row["conc"]), row["blq"]
    below = text.replace(" ", "") in BELOW_LIMIT
    if flag not in NO and not (below or text.startswith("<")):
        if flag not in ("1", "1.0", "yes", "y", "true") or text not in NO:
            raise ValueError(
                f"conc is {text!r}, but is marked {flag!r} for censored. Write it as <0.1"
            )
        below = True
    if below:
        own = _number("conc", row["lloq"], commas) if row["lloq"] else limit
        if limit not in (None, own):
            raise ValueError(f"lloq is {own:g}, but limit={limit:g} was passed. Keep one")
        if own is None:
            raise ValueError("BLQ needs the assay's limit. Pass limit=, or write <0.1")
        return Reading(own, censored=True)
    if not text:
        return None
    value = _number("conc", text.removeprefix("<"), commas)
    return Reading(value, censored=text.startswith("<") or value == 0)


def _number(column: str, text: str, commas: bool) -> float:
    """commas says that the table has shown itself to use the decimal comma."""
    if re.fullmatch(THOUSANDS.format(r"\." if commas else ","), text):
        raise ValueError(f"{column} is {text}. Is that a decimal mark, or does it mark thousands?")
    if column == "time" and re.fullmatch(r"0\d[.,]?\d\d", text):
        raise ValueError(f"time is {text}, like a clock's. Write the hours since the start, as 2.5")
    try:
        value = float(text.replace(",", ".").replace("−", "-").replace("_", "?"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or (value < 0 and column != "time"):
        unit = UNITS[column][0] + ", 0 or more" * (column != "time")
        raise ValueError(f"{column} must be a number like 2.5, in {unit}; got {text!r}")
    return value


def _query_shared_rows(events: dict[int, tuple], rows: dict[int, Row], separator: str) -> None:
    """A row with both a sample and a dose is often one of three slips."""
    both = {n: reading for n, (_, reading, dose) in events.items() if reading and dose}
    first = min(dose.time for *_, dose in events.values() if dose)
    everywhere = all(dose for _, reading, dose in events.values() if reading)
    for above, n in pairwise(events):
        soon = abs(events[n][0] - events[above][0]) < 6
        if n in both and rows[n]["dose"] == rows[above]["dose"] and (everywhere or soon):
            raise ValueError(
                f"Row {n}: {'every' if everywhere else 'this'} sample has the same dose as the row "
                "above. If it was given once, keep it only at that time. Otherwise put each dose "
                "on a row of its own."
            )
    for n in (n for n in both if events[n][0] > first):
        time, conc, dose = (rows[n][column] for column in UNITS)
        if both[n].value == 0:
            raise ValueError(
                f"Row {n}: a dose comes with a conc of 0. If there was no sample, leave the cell "
                "empty. If there was, write it as below the assay's limit, such as <0.1."
            )
        if separator == "," and conc.isdigit() and (dose.isdigit() or time.isdigit()):
            pair = f"{conc},{dose}" if dose.isdigit() else f"{time},{conc}"
            raise ValueError(
                f"Row {n}: is {pair} one number with a decimal comma? Then write it with a point. "
                f"If this row has both a sample and a dose, write the sample as {conc}.0."
            )
