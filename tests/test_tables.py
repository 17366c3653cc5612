"""A patient's table is read as it was meant, or stopped with the cause named."""

import textwrap
from io import BytesIO, StringIO
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pfcore import data
from pfcore.data import Dose, Reading, Record

SAVED = Path(__file__).parent / "libreoffice"
CLEAN = "time,conc,dose,route\n0,0,4,\n1,6.1,,\n4,6.9,,\n4,6.4,,\n12,,3,bolus\n54,<0.5,,\n"
RECORD = Record(
    (0, 1, 4, 12, 54),
    ((Reading(0, True),), (Reading(6.1),), (Reading(6.9), Reading(6.4)), (), (Reading(0.5, True),)),
    (Dose(0, 4), Dose(12, 3, "bolus")),
)
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def with_column(*cells):
    return "".join(f"{line},{cell}\n" for line, cell in zip(CLEAN.splitlines(), cells, strict=True))


def aligned(justify):
    return "\n".join(
        "".join(justify(c, 10) for c in line.split(",")) for line in CLEAN.splitlines()
    )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("12,,3,bolus\n", "") + "12,,3,IV\n",
        CLEAN.replace("<0.5", "BLQ"),
        CLEAN.replace("<0.5", "< 0.5").replace("1,6.1,,", " 1 , 6.1 ,0,"),
        CLEAN.replace("12,,", "12,NA,").replace("6.1,,", "6.1,.,."),
        CLEAN.replace("\n1,", "\n,,,\n\n1,"),
        CLEAN.replace(",", ";"),
        SEMICOLONS,
        CLEAN.replace("6.1", '"6,1"'),
        "\n" + CLEAN,
        textwrap.indent(CLEAN, "    "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("route\n", "route,\n"),
        CLEAN.replace(",,\n", "\n").replace("\n", "\r"),
        "Time, conc and dose: patient 7\n\n" + CLEAN,
        "sep=;\n" + SEMICOLONS,
        CLEAN.replace("time,conc,dose", "time (h),reading (mg/L),Dose [mg/kg]"),
        CLEAN.replace("time,conc,dose", "time_h,conc_ug_ml,dose mg/kg"),
        CLEAN.replace("\n", "\nh,mg/L,mg/kg\n", 1),
        CLEAN.replace(",", " | ").replace("\n", "\n:-: | :-: | :-: | :-:\n", 1),
        aligned(str.ljust),
        aligned(str.rjust),
        aligned(str.rjust).replace("      time", "  time (h)").replace(" <0.5", "< 0.5"),
        "time conc dose route\n0 0 4 .\n1 6.1 . .\n4 6.9 . .\n4 6.4 . .\n12 . 3 iv\n54 <.5 . .",
        with_column("blq", "No", "No", "no", "FALSE", "", "Yes"),
        with_column("blq", *[0] * 5, 1).replace("<0.5", ""),
        with_column("mdv", 0, 0, 0, 0, 1, 0).replace("12,,", "12,0,"),
        with_column("evid", "", 0, 0, 0, 1, 0).replace("12,,", "12,0,"),
        CLEAN.replace("<", "≤").replace("12,,", "12,#N/A,"),
        with_column("LLOQ (mg/L)", *[0.5] * 6).replace("<0.5", "BLQ"),
        with_column("dose_unit", "mg/kg", "", "", "", "mg/kg", ""),
        with_column("notes", "", "drawn 5 min late", *[""] * 4),
        with_column("weight", *[70] * 6),
        with_column("ID", 7, *[""] * 5),
        with_column("Notes", "fasted", '"from the IV line, left arm"', *[""] * 4),
        pd.read_csv(StringIO(CLEAN)).to_csv(),
        CLEAN.replace(",", "\t"),
        "\ufeff" + CLEAN.replace("time,conc", "Time,CONC").replace("\n", "\r\n"),
    ],
)
def test_a_table_as_people_save_it(text, tmp_path):
    (tmp_path / "é x.csv").write_bytes(text.encode())
    assert data.read_record(tmp_path / "é x.csv", limit=0.5) == RECORD
    assert data.read_record(text, limit=0.5) == RECORD


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_export_by_name_or_open(encoding, tmp_path):
    text = with_column("note", "à jeun", *[""] * 5).replace("conc", "conc (µg/mL)")
    (path := tmp_path / "table.txt").write_text(text, encoding, newline="\r\n")
    with path.open("rb") as binary, path.open(encoding=encoding) as decoded:
        assert [data.read_record(file) for file in (str(path), binary, decoded)] == [RECORD] * 3


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.csv")), ids=lambda path: path.stem)
def test_files_written_by_libreoffice(path):
    assert data.read_record(path) == RECORD


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("workbook.xlsx", "Save it as CSV"),
        ("fixed-width.txt", "by commas"),
        ("spaces.txt", "commas"),
    ],
)
def test_what_else_libreoffice_writes_is_stopped(name, message):
    with pytest.raises(ValueError, match=message):
        data.read_record(SAVED / name)


def test_a_column_is_ignored_when_asked():
    assert data.read_record(with_column("Nurse", *"aabbcc"), ignore=["nurse"]) == RECORD


def test_a_row_with_only_a_time_is_a_step():
    record = data.read_record(CLEAN + "24,,,\n")
    assert record.times == (0, 1, 4, 12, 24, 54) and record.readings[4] == ()


@given(
    st.lists(st.integers(1, 9999), min_size=1, max_size=8, unique=True),
    st.sampled_from([",", ";", "\t", "|"]),
    st.sampled_from([".", ","]),
    st.permutations(["time", "conc", "dose"]),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_any_dialect_gives_the_numbers_back(hundredths, separator, mark, order, encoding):
    values = [v / 100 for v in sorted(hundredths)]
    frame = pd.DataFrame({"time": [0, *values], "conc": [None, *values[::-1]]})
    frame["dose"] = [2.5] + [None] * len(values)
    saved = frame[order].to_csv(sep=separator, decimal=mark, index=False).encode(encoding)
    readings = ((), *((Reading(v),) for v in values[::-1]))
    assert data.read_record(BytesIO(saved)) == Record((0, *values), readings, (Dose(0, 2.5),))


def test_a_dataframe():
    frame = pd.read_csv(StringIO(CLEAN))
    assert data.read_record(frame) == data.read_record(frame.convert_dtypes()) == RECORD
    assert data.read_record(frame.set_index("time")) == RECORD


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("<0.5", "BLQ"), "Row 7: BLQ needs"),
        (CLEAN.replace("6.1", '"6,100"'), "Row 3: conc is 6,100. Is that a decimal mark"),
        (SEMICOLONS.replace("54", "1.200"), "Row 7: time is 1.200"),
        (CLEAN.replace("1,6.1,,", "1,6,1,"), "Row 3: is 6,1 one number"),
        ("time,conc,dose\n0,,4\n1,7.5,2,5\n", "Row 3: column 4 has no name"),
        ("time,conc,dose\n0,,4\n2,7,4\n8,5,4\n", "Row 3: every sample has the same dose"),
        ("time,conc,dose\n0,,4\n2,7,\n12,0,4\n", "Row 4: a dose comes with a conc of 0"),
        (with_column("day", 1, 1, 1, 1, 2, 3), "column day varies"),
        *[(with_column(n, *"aaabbb"), "several patients") for n in ("patient", "USUBJID", "#ID")],
        (with_column("evid", 1, 0, 0, 0, 4, 0), "Row 6: only an evid of"),
        (with_column("evid", 1, 0, 0, 0, 0, 0), "Row 6: evid is 0, but the dose is 3"),
        (with_column("evid", 1, 2, 0, 0, 1, 0), "Row 3: evid 2 means no sample"),
        (with_column("dvid", 1, 1, 1, 2, 1, 1), "column dvid varies"),
        (with_column("exclude", "", "", "x", "", "", ""), "Row 4: the column exclude"),
        (with_column("ss", *[1] * 6), "Row 2: the column ss"),
        (with_column("admin", *["IV bolus"] * 6), "Row 2 names a route under admin"),
        (with_column("notes", "given i.v.", *[""] * 5), "Row 2 names a route"),
        (with_column("unit", *["ng/mL"] * 6), "only h, mg/L and mg/kg"),
        (with_column("blq", 0, 1, 0, 0, 0, 0), "Row 3: conc is '6.1', but is marked"),
        (with_column("Concentration", *[1] * 6), "Two columns hold the conc"),
        (with_column("note", '"oops', *[""] * 5), "Row 2: is a quotation mark"),
        (CLEAN.replace("time", "time (min)"), "must be in h"),
        (CLEAN.replace("dose", "dose_mg"), "must be in mg/kg"),
        (CLEAN.replace("\n", "\nmin,mg/L,mg/kg\n", 1), "Row 2: time must be"),
        (with_column("notes", "fasting", '"', '"', "", "", ""), "Row 3: is a quotation mark"),
        ("min,mg/L,mg/kg\n" + CLEAN, "Row 1, above the header, says 'min'"),
        ("All doses by IV bolus\n" + CLEAN, "Row 1, above the header"),
        (with_column("UoM", *["µmol/L"] * 6), "only h, mg/L and mg/kg"),
        (with_column("notes", "", "in ng/mL", *[""] * 4), "only h, mg/L and mg/kg"),
        (with_column("given", *["q12h"] * 6), "Row 2: the column given"),
        (with_column("tau", *[12] * 6), "Row 2: the column tau"),
        ("time,conc,dose\n-0.5,0,0\n0,,4\n1,6.1,4\n", "Row 4: this sample has the same dose"),
        ("time,conc,dose\n0,,4\n1,6.1,\n1,5,6.9,\n", "Row 4: is 1,5 one number"),
        ("time,conc,dose\n08.00,,4\n09.30,6.1,\n", "Row 2: time is 08.00"),
        ("time,conc,dose,route\n0,,4,\n1,6.1,,iv\n", "Row 3 has a route but no dose"),
        (CLEAN.replace("6.1", "6_1"), "Row 3: conc must be"),
        ("time conc dose\n0 4\n1 6.1\n", "Row 2 has 2 cells for 3 columns"),
        (CLEAN.replace("6.1", "-1"), "Row 3: conc"),
        (CLEAN.replace("6.1", ">20"), "Row 3: conc"),
        (CLEAN.replace("\n1,", "\n\n01:00,"), "Row 4: time"),
        (CLEAN.replace("\n1,", "\n,"), "Row 3: time"),
        (CLEAN.replace("bolus", "infusion"), "Row 6: route"),
        (CLEAN + "12,,3,bolus\n", "Row 8: row 6 has a dose"),
        (CLEAN + "12,3.3,,\n", "Row 6: a bolus and a sample"),
        ("time,conc,dose\n0,0,4\n1,6,4\n1.5,,4\n2,7,4\n", "Row 3: every sample has the same dose"),
        ("time,conc,dose,addl\n0,,4,7\n1,6,,0\n", "Row 2: the column addl"),
        ("id,time,conc,dose\n1,0,0,4\n2,1,6,\n", "several patients"),
        ("time,conc,dose\n1,6,\n", "no dose"),
        (CLEAN.replace("route", "how"), "Row 6 names a route"),
        ("", "first line names"),
        ("hours,conc,dose\n1,6,\n", "must name the columns"),
    ],
)
def test_an_ambiguous_table_names_its_row(text, message):
    with pytest.raises(ValueError, match=message):
        data.read_record(StringIO(text))


def test_patients_in_an_index_and_a_second_limit_are_stopped():
    with pytest.raises(ValueError, match="column index varies"):
        data.read_record(pd.read_csv(StringIO(CLEAN)).set_axis([*"AAABBB"]))
    with pytest.raises(ValueError, match="Row 7: lloq is 1"):
        data.read_record(with_column("lloq", *[1] * 6).replace("<0.5", "BLQ"), limit=0.5)
