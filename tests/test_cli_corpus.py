"""`classify` over a corpus: formats, folders of outputs, and what is added to each row."""

import csv
import datetime
import decimal
import gzip
import io
import json
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dialect_onnx.cli.corpus import parquet
from dialect_onnx.reading.suffixes import COMPRESSIONS
from dialect_onnx_export import export
from dialect_onnx_train import fit
from samples import EGYPT, ENGLISH, MOLDOVA, corpus

TEXTS, LABELS = [MOLDOVA, EGYPT, ENGLISH], ["ro-MD", "ar-egyptian", "und"]
RECORDS = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS)


def write(name, content=RECORDS):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def records(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def files(folder):
    return sorted(
        str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file()
    )


@pytest.mark.parametrize("suffix", COMPRESSIONS)
def test_each_compression_both_ways(cli, jsonl, suffix):
    cli("classify", write("a.jsonl"), "--column", "text", "-o", f"b.jsonl{suffix}")
    packed = Path(f"b.jsonl{suffix}").read_bytes()
    assert packed.startswith(COMPRESSIONS[suffix].magic)
    assert [row["label"] for row in jsonl("--column", "text", stdin=packed)] == LABELS


def test_a_truncated_file_keeps_its_good_rows(cli):
    packed = gzip.compress("".join(f"{number} o zi\n" for number in range(3000)).encode())
    result = cli("classify", "--lines", write("a.gz", packed[:-500]), status=1)
    assert result.stdout.count("\n") > 2500 and "a.gz, line" in result.stderr


def test_piped_json_lines_stay_json_lines(cli):
    output = cli("classify", "--column", "text", stdin=RECORDS).stdout
    assert [json.loads(line)["label"] for line in output.splitlines()] == LABELS


def test_our_answer_has_one_key_in_every_row(cli, jsonl):
    write("a.jsonl", RECORDS + '{"text": "o zi", "label": "mine"}')
    assert "line 4" in (message := cli("classify", "a.jsonl", "--column", "text", status=1).stderr)
    assert "--prefix" in message
    rows = jsonl("a.jsonl", "--column", "text", "--prefix", "d_")
    assert all("d_label" in row for row in rows) and rows[3]["label"] == "mine"


def test_sparse_keys_make_columns_but_endless_ones_do_not(cli):
    write("a.jsonl", "".join(json.dumps({"text": "zi", f"k{n}": n}) + "\n" for n in range(3000)))
    cli("classify", "a.jsonl", "--column", "text", "-o", "b.jsonl")
    assert (
        "line 1001"
        in cli("classify", "a.jsonl", "--column", "text", "-o", "b.csv", status=1).stderr
    )
    write("a.jsonl", '{"text": "zi"}\n{"text": "zi", "late": 1}')
    assert cli("classify", "a.jsonl", "--column", "text", "--format", "csv").stdout.startswith(
        "text,late,"
    )


def test_white_space_before_a_formula_is_guarded_too(cli):
    output = cli(
        "classify", "--column", "t", stdin='n,t\n"\t=1",zi\n"\r=1",zi\n'
    ).stdout_bytes.decode()
    assert [row[0] for row in csv.reader(io.StringIO(output, newline=""))][1:] == ["'\t=1", "'\r=1"]


@pytest.fixture
def typed(cli):
    when = datetime.datetime(2027, 1, 2, tzinfo=datetime.UTC)
    table = pa.table(
        {
            "doc": [{"text": text} for text in TEXTS[:2]] + [None],
            "small": pa.array([1, None, 3], pa.int8()),
            "when": pa.array([when] * 3, pa.timestamp("ns", "UTC")),
            "price": [decimal.Decimal("1.10")] * 3,
            "label": pa.array(["a", "b", "a"]).dictionary_encode(),
            "vector": [[0.5], [], None],
        }
    )
    pq.write_table(table, "a.parquet")
    return pq.read_table("a.parquet")


def test_parquet_keeps_every_columns_type(cli, typed):
    cli(
        "classify",
        "a.parquet",
        "--column",
        "doc.text",
        "--segments",
        "--explain",
        "--top",
        1,
        "-o",
        "b.parquet",
    )
    written = pq.read_table("b.parquet")
    assert written.select(typed.column_names).equals(typed)
    assert (
        written["dialect_label"].to_pylist() == LABELS
        and written["confidence"].type == pa.float64()
    )
    assert written["shares"][0].as_py() == [("ro-MD", 1.0)]


def test_parquet_to_other_formats(cli, jsonl, typed):
    assert jsonl("a.parquet", "--column", "doc.text")[1]["vector"] == []
    cli("classify", "a.parquet", "--column", "doc.text", "--keep", "arz", "-o", "b.xlsx")
    header, row = openpyxl.load_workbook("b.xlsx").active.values
    assert dict(zip(header, row, strict=True))["dialect_label"] == "ar-egyptian"
    assert "'doc', 'small'" in cli("classify", "a.parquet", "--column", "x", status=1).stderr
    assert "not readable" in cli("classify", write("c.parquet"), "--column", "x", status=1).stderr


def test_json_to_parquet_widens_types_and_loses_nothing(cli, monkeypatch):
    rows = [{"text": "zi", "n": 1, "m": {"a": 1}}] * 5000 + [
        {"text": "zi", "n": 1.5, "m": {"b": 2}}
    ]
    write("a.jsonl", "\n".join(map(json.dumps, rows)))
    cli("classify", "a.jsonl", "--column", "text", "-o", "b.parquet")
    last = pq.read_table("b.parquet").to_pylist()[-1]
    assert (last["n"], last["m"]) == (1.5, {"a": None, "b": 2})
    monkeypatch.setattr(parquet, "_ROW_GROUP_BYTES", 1)
    assert (
        "'n' was int64"
        in cli("classify", "a.jsonl", "--column", "text", "-o", "c.parquet", status=1).stderr
    )
    assert files(".") == ["a.jsonl", "b.parquet"]


def test_a_workbook_keeps_text_as_text(cli, jsonl):
    cells = ["=1+1", "007", "a\x1bb\rc", "#N/A"]
    write("a.jsonl", "\n".join(json.dumps({"text": cell}) for cell in cells))
    cli("classify", "a.jsonl", "--column", "text", "-o", "b.xlsx")
    assert {row[0].data_type for row in openpyxl.load_workbook("b.xlsx").active.rows} == {"s"}
    assert [row["text"] for row in jsonl("b.xlsx", "--column", "text")] == cells
    write("a.jsonl", json.dumps({"text": "a " * 20_000}))
    assert (
        "cut short"
        in cli("classify", "a.jsonl", "--column", "text", "-o", "b.xlsx", status=1).stderr
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_input_has_an_output_that_is_whole_or_absent(cli, jobs):
    (
        write("in/a.jsonl"),
        write("in/deep/b.csv", f"text\n{EGYPT}\n"),
        write("in/c.jsonl", RECORDS + "{"),
    )
    write("in/empty.jsonl", "")
    command = ("classify", "in", "--column", "text", "-o", "out/", "--jobs", jobs)
    assert "c.jsonl, line 4" in cli(*command, status=1).stderr
    assert files("out") == ["a.jsonl", "deep/b.csv", "empty.jsonl"]
    assert [row["label"] for row in records("out/a.jsonl")] == LABELS

    (
        write("in/c.jsonl"),
        write("out/a.jsonl", "finished"),
        write("out/.c.jsonl.0a0b0c0d.part", "half"),
    )
    assert "Skipped 3 inputs" in cli(*command, "--resume").stderr
    assert Path("out/a.jsonl").read_text() == "finished" and len(records("out/c.jsonl")) == 3
    assert len(files("out")) == 4


def test_outputs_never_collide_or_replace_an_input(cli):
    names = write("x/a.jsonl"), write("y/a.jsonl")
    assert (
        "both be written"
        in cli("classify", *names, "--column", "text", "-o", "out/", status=1).stderr
    )
    assert "also an input" in cli("classify", "x", "--column", "text", "-o", "x", status=1).stderr
    for _ in range(2):
        cli("classify", "x", "-o", "x/out/")
    assert files("x") == ["a.jsonl", "out/a.jsonl"]


def test_split_and_summary(cli):
    write("a.txt", "\n".join([*TEXTS, "", EGYPT]))
    command = ("classify", "a.txt", "--lines", "--split", "-o", "out/", "--summary", "counts.json")
    cli(*command)
    assert files("out") == ["ar-egyptian/a.txt", "ro-MD/a.txt", "und/a.txt"]
    assert Path("out/ar-egyptian/a.txt").read_text("utf-8") == f"{EGYPT}\n" * 2
    summary = json.loads(Path("counts.json").read_text())
    assert summary["labels"] == {"ar-egyptian": 2, "und": 2, "ro-MD": 1}
    assert summary["reasons"] == {"empty": 1, "other-language": 1}
    assert summary["characters_by_label"]["ro-MD"] == len(MOLDOVA)

    # Killed between two of its files, the input is not finished. No row of that run stays.
    Path("out/und/a.txt").rename("out/und/.a.txt.0a0b0c0d.part")
    write("a.txt", EGYPT), cli(*command, "--resume")
    assert files("out") == ["ar-egyptian/a.txt"]


def test_a_label_cannot_leave_the_folder(cli, tmp_path):
    texts, labels = corpus()
    export(fit(texts, [{"md": "../up", "ro": ".."}[label] for label in labels]), "model")
    cli(
        "classify",
        write("a.txt", "\n".join(texts)),
        "-m",
        "model",
        "--lines",
        "--split",
        "-o",
        "out/",
    )
    assert files("out") == ["%2E%2E/a.txt", "%2E.%2Fup/a.txt"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "model", "out"]


def test_skip_bad_reports_counts_and_goes_on(cli):
    write("a.jsonl", f"{RECORDS}oops\n{RECORDS}")
    result = cli(
        "classify",
        "a.jsonl",
        "--column",
        "text",
        "--skip-bad",
        "-o",
        "b.jsonl",
        "--summary",
        "s.json",
    )
    assert "a.jsonl, line 4: not JSON" in result.stderr and len(records("b.jsonl")) == 6
    assert json.loads(Path("s.json").read_text())["bad_rows"] == 1


def test_explain_adds_each_rows_strongest_words(cli, jsonl, auto):
    rows = jsonl(write("a.jsonl"), "--column", "text", "--explain")
    for row, text in zip(rows[:2], TEXTS, strict=False):
        spans = sorted(auto.explain(text).spans, key=lambda span: -span.weight)[:3]
        assert [its["text"] for its in row["evidence"][:3]] == [span.text for span in spans]
        assert row["evidence"][0]["weight"] == pytest.approx(spans[0].weight, abs=1e-5)
    assert rows[2]["evidence"] == []
    assert "--explain" in cli("explain", "a.jsonl").stderr


def test_segments_and_shares(cli, jsonl):
    [row] = jsonl("--segments", stdin=f"{MOLDOVA} {EGYPT}")
    assert [(its["start"], its["label"]) for its in row["segments"]] == [
        (0, "ro-MD"),
        (len(MOLDOVA) + 1, "ar-egyptian"),
    ]
    letters = [sum(map(str.isalpha, text)) for text in TEXTS[:2]]
    assert row["shares"]["ro-MD"] == pytest.approx(letters[0] / sum(letters), abs=1e-6)
    assert cli("classify", "--segments", stdin=f"{MOLDOVA} {EGYPT}").stdout.count("\n") == 3


def test_kept_lines_of_plain_text_become_rows_in_a_table(cli):
    Path("a.txt").write_text(f"{MOLDOVA}\n{EGYPT}\n", "utf-8")
    cli("classify", "a.txt", "--lines", "--keep", "ro", "-o", "kept.jsonl")
    assert json.loads(Path("kept.jsonl").read_text("utf-8"))["line"] == 1
