import gzip
import json
import lzma
import os
import signal
import stat
import time

import pytest

import cijie
from cijie.files import MAX_LINE_CHARACTERS, read_lines

LINE = "他们在北京大学学习中文。"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


def cut(*lines, criterion=None):
    segmenter = cijie.Segmenter(criterion=criterion)
    return "".join(" ".join(segmenter.cut(line)) + "\n" for line in lines)


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "in.txt"
    path.write_text(LINE + "\n", "utf-8")
    return path


def test_one_output_line_for_each_input_line(succeed):
    odd = "甲\x0b乙\x0c丙\x85丁\u2028戊\x00己"
    output = succeed("cut", text=f"\ufeff{LINE}\r\n\n \u3000\r{odd}\n没有换行")
    assert output == cut(LINE, "", "", odd, "没有换行")
    assert len(output.splitlines()) == 5


def test_no_input_gives_no_output(succeed):
    assert succeed("cut") == ""


def test_the_criterion_in_any_case(succeed):
    line = "王小明在北京大学学习，成绩提高了百分之五。"
    assert cut(line, criterion="pku") != cut(line)
    assert succeed("cut", "-c", "PKU", text=line) == cut(line, criterion="pku")


def test_files_are_cut_in_order_across_batches(succeed, tmp_path):
    lines = [f"第{number}行：{LINE}" for number in range(3000)]
    (tmp_path / "a.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    (tmp_path / "b.xz").write_bytes(lzma.compress("最后一行".encode()))
    assert succeed("cut", "a.gz", "-", "b.xz", text="中间") == cut(*lines, "中间", "最后一行")


def test_jsonl_offsets_count_characters_of_the_line(succeed):
    lines = [f' 𠮷 "{LINE}"\\', ""]
    output = succeed("cut", "--format", "jsonl", text="\n".join(lines) + "\n")
    for line, record in zip(lines, map(json.loads, output.splitlines()), strict=True):
        assert record["words"] == cijie.cut(line)
        assert [line[start:end] for start, end in record["offsets"]] == record["words"]


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_another_encoding_must_be_named(succeed, fail, source, encoding):
    source.write_text(LINE, encoding)
    message = fail("cut", "in.txt")
    assert "in.txt, line 1: not valid utf-8" in message
    assert f"--encoding {encoding}" in message
    assert succeed("cut", "in.txt", "--encoding", encoding) == cut(LINE)


def test_gzip_on_standard_input_is_refused(fail, source):
    source.write_bytes(gzip.compress(LINE.encode()))
    with source.open("rb") as packed:
        assert "plain text in UTF-8, unpacked" in fail("cut", stdin=packed)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt"], "absent.txt: No such file" if os.name == "posix" else "absent.txt: "),
        ([LINE], "pipe it in"),
        (["."], "a folder"),
        (["-c", "nope"], "choose from ctb, ud"),
        (["-m", "open", "-c", "pku"], "or give --model fast"),
        (["-m", "nope"], "nope"),
        (["--encoding", "nope"], "--encoding nope: not a known text encoding"),
        (["-o", "absent/out.txt"], f"absent{os.sep}out.txt: No such file"),
        (["-o", "absent/"], "absent/: a folder"),
        (["-o", "."], ".: a folder"),
    ],
)
def test_mistakes_get_one_line(fail, arguments, message):
    assert message in fail("cut", *arguments)


def test_an_endless_line_is_refused(fail, tmp_path):
    block = gzip.compress(b"a" * (MAX_LINE_CHARACTERS // 100))
    (tmp_path / "long.gz").write_bytes(gzip.compress(b"short\n") + block * 101)
    assert "long.gz, line 2: longer than the limit of 30,000,000" in fail("cut", "long.gz")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_each_line_is_answered_before_the_next_arrives(start, end):
    process = start("cut")
    for line in (LINE, "再来一行"):
        process.stdin.write((line + end).encode())
        process.stdin.flush()
        assert process.stdout.readline().decode() == cut(line)


def test_a_closed_pipe_ends_quietly(start):
    process = start("cut")
    process.stdout.close()
    process.stdin.write(LINE.encode())
    process.stdin.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_quietly_and_spares_the_output(start, source, number):
    source.chmod(0o600)
    process = start("cut", "-o", source)
    process.stdin.write(b"text\n")
    process.stdin.flush()
    while not (started := [path for path in source.parent.glob(".*") if path.stat().st_size]):
        assert process.poll() is None
        time.sleep(0.01)
    assert stat.S_IMODE(started[0].stat().st_mode) == 0o600
    process.send_signal(number)
    assert (process.stderr.read(), process.wait()) == (b"", 128 + number)
    assert (os.listdir(source.parent), source.read_text("utf-8")) == (["in.txt"], LINE + "\n")


@pytest.mark.parametrize(
    ("name", "pack"), [("a.txt", bytes), ("a.gz", gzip.compress), ("a.xz", lzma.compress)]
)
def test_the_output_may_be_the_input(succeed, tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(LINE.encode()))
    assert succeed("cut", name, "-o", name) == ""
    assert list(read_lines(tmp_path / name)) == cut(LINE).splitlines()


def test_bad_input_spares_the_output(fail, source):
    content = f"{LINE}\n".encode() * 5000 + b"\xff"
    source.write_bytes(content)
    assert "in.txt, line 5001" in fail("cut", source, "-o", source)
    assert (os.listdir(source.parent), source.read_bytes()) == (["in.txt"], content)


@posix_only
def test_a_failed_write_spares_the_output(fail, source):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    message = fail("cut", "-o", "in.txt", text=LINE * 99, preexec_fn=limit_file_size)
    assert message.endswith("in.txt: File too large")
    assert (os.listdir(source.parent), source.read_text("utf-8")) == (["in.txt"], LINE + "\n")


@posix_only
def test_a_link_and_a_mode_survive(succeed, source, tmp_path):
    source.chmod(0o640)
    (tmp_path / "link").symlink_to(source)
    succeed("cut", source, "-o", "link")
    assert (tmp_path / "link").is_symlink()
    assert (source.read_text("utf-8"), stat.S_IMODE(source.stat().st_mode)) == (cut(LINE), 0o640)


@posix_only
def test_a_named_pipe_is_written_not_replaced(start, source, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with open(reader, encoding="utf-8") as pipe:
        assert start("cut", source, "-o", "pipe").wait() == 0
        assert pipe.read() == cut(LINE)
    assert (tmp_path / "pipe").is_fifo()


@posix_only
def test_dev_stdout_follows_a_redirection(succeed, source, tmp_path):
    assert succeed("cut", source, "-o", "/dev/stdout") == cut(LINE)
    (tmp_path / "log").write_text("before\n")
    with (tmp_path / "log").open("ab") as log:
        succeed("cut", source, "-o", "/dev/stdout", stdout=log)
    assert (tmp_path / "log").read_text("utf-8") == "before\n" + cut(LINE)


@posix_only
@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
def test_appending_to_the_input_is_refused(fail, source, output):
    with source.open("ab") as appended:
        assert "also standard output" in fail("cut", source, "-o", output, stdout=appended)
