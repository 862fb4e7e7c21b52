"""Files as people really save them."""

import csv
import gzip
import io
import json
from functools import partial

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_onnx import DialectError
from dialect_onnx.reading import sources, streams
from dialect_onnx.reading.labelled import Reader
from dialect_onnx.reading.lines import Lines
from dialect_onnx.reading.sources import Source

ROWS = [("o zi, bună", "ro"), ("sînt; aici", "md"), ("încă una", "ro")]
CLEAN = 'text,label\n"o zi, bună",ro\nsînt; aici,md\nîncă una,ro\n'
TSV = "o zi, bună\tro\nsînt; aici\tmd\nîncă una\tro\n"


def read(folder, name, content, **settings):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    rows = Reader(**settings).read([str(folder / name)])
    return list(zip(rows.texts, rows.labels, strict=True))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.csv", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("a.csv", CLEAN.replace("\n", "\r").strip()),
        ("a.csv", "\n" + CLEAN.replace("\n", "\n\n,\n")),
        ("a.csv", "Survey of texts\nMay 2026,\n\n" + CLEAN),
        ("a.csv", CLEAN.replace("text,label", " Text ,LABEL").replace(",md", ", md ")),
        ("a.csv", CLEAN.replace("una,ro", "una,RO").replace("md", "md,,") + "x,\n"),
        ("a.csv", 'sep=;\ntext;label\no zi, bună;ro\n"sînt; aici";md\nîncă una;ro\n'),
        ("a.csv", "text\tlabel\n" + TSV),
        ("a.tsv", TSV),
        ("a.csv", "Text\n" + CLEAN),
        ("a.tsv", f"text\tlabel\n{TSV}   \n"),
        ("a.tsv", "ro\to zi, bună\nmd\tsînt; aici\nro\tîncă una\n"),
        (
            "a.tsv",
            "#1_id\t#2_tweet\t#3_country_label\n" + "".join(f"1\t{t}\t{x}\n" for t, x in ROWS),
        ),
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)),
        ("a.jsonl", "\n\n".join(json.dumps({"Label": x, "text": text}) for text, x in ROWS)),
        ("a.txt", "".join(f"__label__{label} {text}\r\n" for text, label in ROWS)),
    ],
)
def test_every_form_gives_the_same_rows(tmp_path, name, content):
    assert read(tmp_path, name, content) == ROWS


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet()
    for row in [["Survey"], [], ["text", "label", "n"], *ROWS]:
        sheet.append(row)
    book.save(buffer := io.BytesIO())
    assert read(tmp_path, "a.xlsx", buffer.getvalue()) == ROWS
    with pytest.raises(DialectError, match="not a readable"):
        read(tmp_path, "a.xlsx", buffer.getvalue()[:999])


def test_a_folder_for_each_label(tmp_path):
    for number, (text, label) in enumerate([*ROWS, ("hidden", ".git")]):
        (tmp_path / label).mkdir(exist_ok=True)
        (tmp_path / label / f"{number}.txt").write_text(text, "utf-8")
    rows = Reader().read([str(tmp_path)])
    assert sorted(zip(rows.texts, rows.labels, strict=True)) == sorted(ROWS)


def test_morocos_test_split_is_never_read_for_training(tmp_path):
    for split in ("train", "validation", "test"):
        (folder := tmp_path / "preprocessed" / split).mkdir(parents=True)
        (folder / "samples.txt").write_text(f'7\t"{split} a\n8\t{split} b\n')
        (folder / "dialect_labels.txt").write_text("8\t2\n7\t1\n")
    rows = Reader().read([str(tmp_path)])
    assert rows.texts == ['"train a', "train b", '"validation a', "validation b"]
    assert rows.labels == ["ro-MD", "ro-RO"] * 2
    assert Reader().read([str(tmp_path)], testing=True).texts == ['"test a', "test b"]


@pytest.mark.parametrize("clean_rows", [0, 6000])
def test_a_quote_that_never_closes_swallows_nothing(tmp_path, clean_rows):
    rows = [("plain", "a")] * clean_rows + [('"opens', "a"), ("between", "b"), ('closes"', "a")]
    assert (
        read(tmp_path, "a.tsv", "text\tlabel\n" + "".join(f"{t}\t{x}\n" for t, x in rows)) == rows
    )


def test_a_formula_with_no_value_is_kept_as_written(tmp_path):
    book = openpyxl.Workbook()
    for row in [["text", "label"], ["=A1", "x"]]:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    assert read(tmp_path, "a.xlsx", buffer.getvalue()) == [("=A1", "x")]


def test_a_very_long_cell(tmp_path):
    assert read(tmp_path, "a.csv", f'text,label\n"{"a, " * 10**6}",x\n') == [("a, " * 10**6, "x")]


CELLS = st.lists(st.sampled_from([*'ab ,;"\n\r\u2028\x1a', "ș"]), max_size=8).map("".join)


@given(
    st.lists(CELLS, min_size=1, max_size=6), st.sampled_from(",;\t"), st.booleans(), st.booleans()
)
def test_whatever_a_spreadsheet_writes_reads_back(
    tmp_path_factory, texts, separator, quote_all, flip
):
    rows = [(text, "x") for text in texts]
    writer = csv.writer(buffer := io.StringIO(), delimiter=separator, quoting=int(quote_all))
    writer.writerows(row[::-1] if flip else row for row in [("text", "label"), *rows])
    reading = partial(read, tmp_path_factory.getbasetemp(), "a.csv", buffer.getvalue())
    assert reading(quotes="yes") == rows
    try:
        assert reading() == rows
    except DialectError as error:  # only where a cell's own lines look like rows
        assert "--quotes yes" in str(error) and any(separator in text for text in texts)


@given(st.binary(max_size=40), st.sampled_from(["a.csv", "a.jsonl", "a.txt", "a.xlsx"]))
def test_any_bytes_give_rows_or_an_error_that_names_the_file(tmp_path_factory, noise, name):
    try:
        rows = read(tmp_path_factory.getbasetemp(), name, CLEAN.encode() + noise)
    except DialectError as error:
        assert name in str(error)
    else:
        assert rows[1][0] == ROWS[1][0]


@given(
    st.lists(st.sampled_from(["a", "ș", "\n", "\r", "\r\n", "\u2028", "\x85", "\f"])),
    st.integers(1, 5),
)
def test_only_lf_crlf_and_cr_end_a_line_wherever_a_chunk_ends(tmp_path_factory, pieces, chunk):
    path, content = tmp_path_factory.getbasetemp() / "lines.txt", "".join(pieces).encode()
    path.write_bytes(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "CHUNK", chunk)
        lines = [line.encode() for _, line in Lines(Source(str(path)))]
    assert lines == content.splitlines(keepends=True)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", CLEAN.encode("utf-16"), r"a\.csv, line 1: not utf-8.*--encoding"),
        ("a.csv", "text,label\nشو بدك,x\n".encode("utf-16-le"), "--encoding utf-16-le"),
        ("a.csv", CLEAN.encode("cp1250"), r"line 2: not utf-8.*cp1250"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj", "a PDF"),
        (
            "a.csv.gz",
            gzip.compress(CLEAN.encode(), mtime=0)[:-12],
            r"a\.csv\.gz, line 4: Compressed file ended",
        ),
        ("a.csv", "", "no rows"),
        ("a.csv", "foo,bar\na,x\nb,x\n", "'foo', 'bar'.*--column"),
        ("a.csv", "text,kind\na,x\n", "'text', 'kind'.*--label-column"),
        ("a.csv", CLEAN + "one,too,many\n", "line 5: this row has 3 cells"),
        ("a.csv", CLEAN + '"opens,ro\nand on\n', "line 5: a quote opens"),
        ("a.jsonl", '{"text": "a", "label": "x"}\n{"text": \n', "line 2: not JSON"),
        ("a.jsonl", '{"text": "a", "label": "x"}\n{"label": "x"}\n', "line 2: .* no 'text'"),
        ("a.txt", "__label__a x\n__label__a __label__b y\n", "line 2: each line needs one"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_the_file_the_line_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(DialectError, match=message):
        read(tmp_path, name, content)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1250"])
def test_a_named_encoding_is_used(tmp_path, encoding):
    assert read(tmp_path, "a.csv", CLEAN.encode(encoding), encoding=encoding) == ROWS


def test_a_compressed_text_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_TEXT", 1000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a" * 10**7))
    source = Source(str(tmp_path / "a.gz"))
    for reading in (source.read, lambda: list(Lines(source))):
        with pytest.raises(DialectError, match="over the limit of 1,000"):
            reading()
