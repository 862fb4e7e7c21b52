import csv
import errno
import io
import json
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from dialect_onnx.cli.output import show
from samples import EGYPT, ENGLISH, LEVANT, MOLDOVA, ROMANIA


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def table(output, delimiter=","):
    return list(csv.reader(io.StringIO(output.decode(), newline=""), delimiter=delimiter))


def test_a_file_is_one_document(cli, jsonl, auto):
    [row] = jsonl(write("a.txt", f"\ufeff{MOLDOVA}\n"))
    confidence = round(auto.classify(MOLDOVA).confidence, 6)
    assert row == {
        "source": "a.txt",
        "label": "ro-MD",
        "confidence": confidence,
        "guess": "ro-MD",
        "reason": None,
    }
    assert cli("classify", stdin=EGYPT).stdout.split()[0] == "ar-egyptian"


def test_one_row_comes_out_for_each_line(jsonl):
    rows = jsonl("--lines", stdin=f"{MOLDOVA}\r\n\n{EGYPT}\u2028\x0c\x1a\x85a\r{ENGLISH}".encode())
    assert [(row["line"], row["label"], row["reason"]) for row in rows] == [
        (1, "ro-MD", None),
        (2, "und", "empty"),
        (3, "ar-egyptian", None),
        (4, "und", "other-language"),
    ]


def test_votes_top_only_and_min_confidence(jsonl):
    [row] = jsonl("-m", "ar-vote", "--top", 2, stdin=EGYPT)
    assert list(row["votes"]) == ["linear-svc", "sgd", "ridge"]
    assert len(row["top"]) == 2 and row["top"][0] == {"label": "ar-EG", "score": row["confidence"]}
    [row] = jsonl("--only", "ar-gulf, ar-msa", "--min-confidence", 1, stdin=EGYPT)
    assert row["reason"] == "low-confidence" and row["guess"] in ("ar-gulf", "ar-msa")


def test_one_unreadable_file_does_not_stop_the_rest(cli):
    write("in/a.txt", MOLDOVA), write("in/b.txt", b"\xff\xfe"), write("in/c\x1b.txt", EGYPT)
    result = cli("classify", "missing.txt", "in", status=1)
    assert [line.split()[1] for line in result.stdout.splitlines()] == ["ro-MD", "ar-egyptian"]
    assert "missing.txt: No such file" in result.stderr and "b.txt, line 1" in result.stderr
    assert "\x1b" not in result.output


def test_the_users_columns_come_through_and_none_is_overwritten(cli, jsonl):
    write("a.csv", f'id;Text;label\n007;"{MOLDOVA}\r\n";mine\n008;;\n')
    header, first, second = table(cli("classify", "a.csv", "--column", "text").stdout_bytes, ";")
    assert header == ["id", "Text", "label", "dialect_label", "confidence", "guess", "reason"]
    assert first[:4] == ["007", f"{MOLDOVA}\r\n", "mine", "ro-MD"]
    assert second == ["008", "", "", "und", "0.000000", "", "empty"]
    row = jsonl("a.csv", "--column", "2")[0]
    assert (row["id"], row["label"], row["dialect_label"], row["line"]) == (
        "007",
        "mine",
        "ro-MD",
        2,
    )


def test_json_lines_keep_their_own_text(cli):
    record = '{"n": 1.10, "text": "=' + EGYPT + '", "x": {"a": [1]}'
    output = cli("classify", write("a.jsonl", record + "}\n"), "--column", "text").stdout
    assert output.startswith(record) and json.loads(output)["label"] == "ar-egyptian"


@pytest.mark.parametrize(("name", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_formulas_stay_text_unless_raw(cli, name, delimiter):
    cells = ["=1+1", "@me", "+cmd", "-1.5", "+40", "-"]
    command = (
        "classify",
        write("a.csv", "\n".join(["=t", *cells])),
        "--column",
        "=t",
        "--format",
        name,
    )
    safe, raw = (
        [r[0] for r in table(cli(*command, *flag).stdout_bytes, delimiter)]
        for flag in ([], ["--raw"])
    )
    assert safe == ["'=t", "'=1+1", "'@me", "'+cmd", "-1.5", "+40", "'-"]
    assert raw == ["=t", *cells]


def test_keep_passes_lines_through_unaltered(cli):
    kept = f"= {MOLDOVA} \x1b\r\n".encode()
    result = cli(
        "classify", "--lines", "--keep", "ro-MD", stdin=kept + f"{ROMANIA}\n".encode() + kept
    )
    assert result.stdout_bytes == kept * 2


def test_a_line_of_spaces_does_not_change_the_separator(jsonl):
    [row] = jsonl(write("a.tsv", f"text\tlabel\n{EGYPT}\tmine\n  \n"), "--column", "text")
    assert (row["text"], row["label"]) == (EGYPT, "mine")


def test_a_cell_with_a_usual_name_is_not_taken_for_the_header(jsonl):
    rows = jsonl(write("a.csv", "1,o zi,post\n2,o seară,comment\n3,un an,post\n"), "--column", "2")
    assert [row["column1"] for row in rows] == ["1", "2", "3"]


def test_every_line_before_a_bad_byte_is_answered(cli):
    result = cli("classify", "--lines", stdin=b"o zi\r" * 50 + b"a\xff\n", status=1)
    assert result.stdout.count("\n") == 50 and "line 51" in result.stderr


def test_a_title_may_be_the_columns_name(jsonl):
    [row] = jsonl(write("a.csv", "Comment\nid;comment\n1;o zi\n"), "--column", "comment")
    assert (row["id"], row["comment"]) == ("1", "o zi")


def test_keep_filters_rows(cli):
    write("a.tsv", f"text\tn\n{ROMANIA}\t1\n{EGYPT}\t2\n")
    rows = table(cli("classify", "a.tsv", "--column", "text", "--keep", "ARZ").stdout_bytes, "\t")
    assert [row[1] for row in rows] == ["n", "2"]


def test_output_never_clobbers_an_input_and_is_all_or_nothing(cli, tmp_path):
    write("a.txt", MOLDOVA), write("out.jsonl", "old"), Path("link.txt").symlink_to("a.txt")
    assert "also an input" in cli("classify", "a.txt", "-o", "link.txt", status=1).stderr
    write("late.txt", f"{EGYPT}\n".encode() * 10_000 + b"\xff")
    assert (
        "line 10001" in cli("classify", "--lines", "late.txt", "-o", "out.jsonl", status=1).stderr
    )
    assert Path("out.jsonl").read_text() == "old" and len(list(tmp_path.iterdir())) == 4
    cli("classify", "a.txt", "missing.txt", "-o", "out.jsonl", status=1)
    assert json.loads(Path("out.jsonl").read_text())["label"] == "ro-MD"


def test_a_file_from_excel_gets_its_bom_back(cli):
    cli("classify", write("a.csv", f"\ufefftext\n{EGYPT}\n"), "--column", "text", "-o", "b.csv")
    assert Path("b.csv").read_text("utf-8").startswith("\ufefftext,label,")


def test_tables_with_different_columns_are_not_mixed(cli):
    files = write("a.csv", "text,a\nzi,1\n"), write("b.csv", "b,text\n2,zi\n")
    assert (
        "b.csv: its columns differ" in cli("classify", *files, "--column", "text", status=1).stderr
    )


@pytest.mark.parametrize(
    "call",
    [
        "--lines --column a",
        "--only fr",
        "--keep fr",
        "--encoding hex",
        "--jobs 0",
        "-o a.xls",
        "-o a.jsonl.zip",
        "-o a.parquet.gz",
        "--column a --column b",
        "--split",
        "--format xlsx",
    ],
)
def test_a_wrong_call_has_status_2(cli, call):
    assert "Error:" in cli("classify", *call.split(), status=2, stdin="").stderr


def test_explain_and_models(cli):
    explained = json.loads(cli("explain", "--json", stdin=MOLDOVA).stdout)
    assert sum(span["weight"] for span in explained["spans"]) == pytest.approx(explained["score"])
    assert "+ is for ro-MD, - for ro-RO" in cli("explain", stdin=MOLDOVA).stdout
    assert "forest" in cli("explain", "-m", "ro-vote", stdin=MOLDOVA).stdout
    assert "ar-egyptian  arz" in cli("models", "ar").stdout
    assert "non-commercial" in cli("models", "ro").stdout and "ar-vote" in cli("models").stdout


def test_several_models_are_named_with_commas(jsonl, small_model):
    rows = jsonl("--lines", "-m", f"ar, {small_model}", stdin=f"{LEVANT}\n{MOLDOVA}")
    assert [row["label"] for row in rows] == ["ar-levantine", "md"]
    folder = small_model.rename(small_model.with_name("a,b"))
    assert jsonl("-m", folder, stdin=MOLDOVA)[0]["label"] == "md"


def test_a_pipe_that_windows_has_closed_is_a_closed_pipe(monkeypatch):
    stdout = Mock(**{"buffer.isatty.return_value": False})
    stdout.buffer.flush.side_effect = OSError(errno.EINVAL, "Invalid argument")
    with monkeypatch.context() as patch, pytest.raises(BrokenPipeError):
        patch.setattr(sys, "stdout", stdout)
        show("text")
