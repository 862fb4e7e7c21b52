"""No table is misread in silence, wherever a row stands and however the bytes arrive."""

import csv
import datetime
import io
import json
from pathlib import Path
from unittest.mock import patch

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from dialect_onnx import DialectError
from dialect_onnx.reading import streams
from dialect_onnx.reading.blocks import Settled
from dialect_onnx.reading.columns import text_column
from dialect_onnx.reading.labelled import Reader
from dialect_onnx.reading.sources import Source
from dialect_onnx.reading.tables import read_table

PLAIN = "".join(f"{number},o zi\n" for number in range(6000))


def texts(folder, name, content=None, column="text", skipped=None, **settled):
    if content is not None:
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    source = Source(str(folder / name), on_bad_row=None if skipped is None else skipped.append)
    blocks = read_table(source, [text_column(column)], Settled(**settled))
    return [text for block in blocks for text in block.picked[0]]


@pytest.mark.parametrize(
    ("content", "column", "expected"),
    [
        ("1,unu,post\n2,doi,\n3,trei,comment\n", "2", ["unu", "doi", "trei"]),
        ("1,unu,comment\n2,doi,post\n", "2", ["unu", "doi"]),
        ("id,Text\n1,unu\n", "2", ["unu"]),
        ("1;unu, doi, trei\n", "2", ["unu, doi, trei"]),
        ("Export,Comments,\nid,comment,date\n1,unu,azi\n", "comment", ["unu"]),
        ('id,text\n1,"unu, doi"\n2,"a zis "da" ieri"\n', "text", ["unu, doi", '"a zis "da" ieri"']),
        (
            'text\nunu, doi\n"trei, patru"\n\n"da" zise\n',
            "text",
            ["unu, doi", "trei, patru", "", '"da" zise'],
        ),
        ('id,text\n1,"unu\ndoi, trei"\n', "text", ["unu\ndoi, trei"]),
        ('"text"\n"unu\ndoi"\n', "text", ["unu\ndoi"]),
        ('id,"long\nname",text\n1,a,unu\n', "text", ["unu"]),
        ("id,2024\n1,unu\n", "2024", ["unu"]),
    ],
)
def test_what_can_be_read_in_one_way_is_read(tmp_path, content, column, expected):
    assert texts(tmp_path, "a.csv", content, column) == expected


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (
            "id,type,mesaj\n1,post,unu\n2,comment,doi\n",
            "comment",
            "no such column.*'id', 'type', 'mesaj'",
        ),
        ('text\n"unu\ndoi\ntrei"\npatru\n', "text", "line 2: .* line 4.*--quotes yes"),
        ('id,text\n1,"a \\"b\\", c"\n', "text", "line 2: .*--quotes no"),
        ('id,text\n1,"da, unu\n2,doi\n3,am 5"\n', "text", "line 2: .* line 4.*--quotes yes"),
        ("1;2,5;unu\n", "3", "line 1: .*--separator"),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_option_that_settles_it(
    tmp_path, content, column, message
):
    with pytest.raises(DialectError, match=message):
        texts(tmp_path, "a.csv", content, column)


@pytest.mark.parametrize("before", ["", PLAIN], ids=["first", "late"])
def test_stray_quotes_never_merge_rows(tmp_path, before):
    content, plain = f'id,text\n{before}2,"unu\n3,doi\n4,trei\n5,de 15"\n', before.count("\n")
    with pytest.raises(DialectError, match=f"line {plain + 2}: .*--quotes"):
        texts(tmp_path, "a.csv", content)
    assert texts(tmp_path, "a.csv", quotes="no")[plain:] == ['"unu', "doi", "trei", 'de 15"']
    assert texts(tmp_path, "a.csv", quotes="yes")[plain:] == ["unu\n3,doi\n4,trei\n5,de 15"]
    assert texts(tmp_path, "a.csv", skipped=[])[plain:] == ["doi", "trei", 'de 15"']


@pytest.mark.parametrize(
    "cell", ['a zis "da"', '"da"', "unu\ndoi", 'unu\n"doi"\n\ntrei', "unu\tdoi"]
)
@pytest.mark.parametrize("place", [0, 1])
def test_a_late_quoted_cell_in_a_tsv_is_read_as_python_reads_it(tmp_path, cell, place):
    cells = ["text", *["o zi"] * 6000, cell, "gata"]
    csv.writer(buffer := io.StringIO(), delimiter="\t").writerows(
        [c, "x"][:: 1 - 2 * place] for c in cells
    )
    assert texts(tmp_path, "a.tsv", buffer.getvalue()) == cells[1:]


PIECES = st.sampled_from([*'a,;\t"\n\r ș', "text", "\n", '{"text": "a"}'])


@given(
    st.sampled_from(["", "text\n", "id,text\n", "text\tid\n"]),
    st.lists(PIECES, max_size=25),
    st.integers(1, 6),
)
def test_the_same_bytes_give_the_same_rows_however_they_arrive(
    tmp_path_factory, header, pieces, chunk
):
    def outcome():
        skipped = []
        try:
            rows = texts(
                tmp_path_factory.getbasetemp(), "piped", header + "".join(pieces), skipped=skipped
            )
        except DialectError as error:
            return str(error)
        return rows, list(map(str, skipped))

    with patch.object(streams, "CHUNK", chunk):
        in_pieces = outcome()
    assert in_pieces == outcome()


def test_bad_rows_are_reported_by_line_and_the_rest_are_read(tmp_path):
    skipped = []
    content = b"id,text\n1,unu\n2,a,b\n3,\xff\n4,doi\n"
    assert texts(tmp_path, "a.csv", content, skipped=skipped) == ["unu", "doi"]
    records = '{\n{"text": "unu"}\n[1]\n{"id": 1}\n{"text": ["a"]}\n{"text": "doi"}'
    assert texts(tmp_path, "a.jsonl", records, skipped=skipped) == ["unu", "doi"]
    places = sorted(str(error).removeprefix(f"{tmp_path}/").partition(":")[0] for error in skipped)
    assert places == [f"a.csv, line {n}" for n in (3, 4)] + [
        f"a.jsonl, line {n}" for n in (1, 3, 4, 5)
    ]


def test_nested_keys(tmp_path):
    records = [{"doc": {"text": "unu"}}, {"doc": None}]
    assert texts(tmp_path, "a.jsonl", "\n".join(map(json.dumps, records)), "doc.text") == [
        "unu",
        "",
    ]
    both = json.dumps(records[0] | {"doc.text": "doi"})
    assert texts(tmp_path, "a.jsonl", both, "doc.text") == ["doi"]


@pytest.mark.parametrize("lines", [[], ["--lines"]])
def test_one_decoder_serves_files_and_lines(cli, lines):
    Path("a.txt").write_bytes("o zi bună".encode("utf-16-le"))
    assert "utf-16-le" in cli("classify", "a.txt", "--encoding", "utf-16", *lines, status=1).stderr
    assert "ro-" in cli("classify", "a.txt", "--encoding", "utf-16-le", *lines).stdout


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "a.xlsx")
    return book


def test_no_sheet_is_left_out_in_silence(cli, tmp_path):
    january, february = [["id", "text"], [1, "unu_x000D_\ndoi"]], [["id", "text"], [2, "trei"]]
    workbook(tmp_path, cover=[["Survey"]], jan=january, feb=february)
    assert texts(tmp_path, "a.xlsx") == ["unu\r\ndoi", "trei"]
    workbook(tmp_path, jan=january, feb=[["id", "mesaj"], [2, "trei"]])
    assert (
        "2 rows of a.xlsx: the sheet 'feb'" in cli("classify", "a.xlsx", "--column", "text").stderr
    )
    workbook(tmp_path, jan=[["text", "label"], ["zi", "ro-RO"]], notes=[["Read me"]])
    assert "the sheet 'notes'" in cli("evaluate", "a.xlsx").stderr
    workbook(tmp_path, jan=january, feb=[["text", "mesaj"], [2, "trei"]])
    with pytest.raises(DialectError, match=r"'jan', 'feb'.*--sheet"):
        texts(tmp_path, "a.xlsx")
    assert texts(tmp_path, "a.xlsx", column="mesaj", sheet="feb") == ["trei"]


def test_a_note_in_the_margin_is_a_column_and_a_style_is_no_data(tmp_path):
    book = workbook(
        tmp_path,
        one=[["id", "text"], *[[1, "unu"]] * 40, [datetime.date(2027, 1, 2), "doi", None, "note"]],
    )
    for cell in ("XFD2", "A1048576"):
        book["one"][cell].font = Font(bold=True)
    book.save(tmp_path / "a.xlsx")
    (block,) = read_table(Source(str(tmp_path / "a.xlsx")), [text_column("text")])
    assert block.header == ["id", "text", "column3", "column4"] and len(block.rows) == 41
    assert block.rows[-1] == [datetime.date(2027, 1, 2), "doi", None, "note"]


def test_rs_missing_label_is_no_class(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\nunu,ro\ndoi,NA\n")
    rows = Reader().read([str(tmp_path / "a.csv")])
    assert rows.labels == ["ro"] and "Namibia" in next(iter(rows.dropped))
