import bz2
import json
import os
import re
import signal
import subprocess
import sys

import pytest
from samples import SENTENCE

import cijie

CUT = " ".join(cijie.cut(SENTENCE))
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def test_jobs_keep_the_order_and_the_dictionary(succeed, tmp_path):
    text = "".join(f"{number}{SENTENCE}\n\n" for number in range(20_000))
    (tmp_path / "a.txt").write_text(text, "utf-8")
    (tmp_path / "b.bz2").write_bytes(bz2.compress(SENTENCE.encode()))
    (tmp_path / "words.txt").write_text("学学习", "utf-8")
    arguments = ["cut", "a.txt", "b.bz2", "a.txt", "--dict", "words.txt"]
    output = succeed(*arguments, "--jobs", 2)
    assert output.count("学学习") == 40_001
    assert output == succeed(*arguments)


def test_one_field_is_cut_and_the_rest_is_untouched(start):
    rest = '"n": 1.10, "big": 1e999, "in": {"text": "}"}'
    lines = [f'{{{rest}, "text" : "{SENTENCE}"}}', "", '{"text": null}', '{"id": 1}']
    process = start("cut", "--field", "text")
    output, errors = process.communicate("\n".join(lines).encode())
    assert output.decode().splitlines() == [lines[0].replace(SENTENCE, CUT), *lines[1:]]
    assert "line 4: no field 'text'" in errors.decode()


def test_into_adds_a_field(succeed):
    line = json.dumps({"正文": "你好\n\ud800"})
    record = json.loads(
        succeed("cut", "--field", "正文", "--into", "词", "--format", "jsonl", text=line)
    )
    assert record["正文"] == "你好\n\ud800"
    assert record["词"]["offsets"][-1] == [3, 4]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("line", "cause"), [("{", "not JSON"), ("[]", "not a JSON object"), ('{"t": 1}', "the field")]
)
def test_a_bad_record_is_named_and_nothing_is_written(fail, tmp_path, jobs, line, cause):
    (tmp_path / "in.jsonl").write_text('{"t": "a"}\n' * 9000 + line)
    error = fail("cut", "in.jsonl", "--field", "t", "-o", "out", "-j", jobs)
    assert f"in.jsonl, line 9001: {cause}" in error
    assert os.listdir(tmp_path) == ["in.jsonl"]


@posix_only
@pytest.mark.parametrize("model", ["open", "accurate"])
def test_ctrl_c_stops_the_jobs_and_spares_the_output(start, tmp_path, model):
    (tmp_path / "out.txt").write_text("old")
    process = start("cut", "-m", model, "-j", 2, "-o", "out.txt")
    # More than a pipe holds, so the jobs have begun.
    process.stdin.write(f"魑罍餮杳{SENTENCE}\n".encode() * 5000)
    process.send_signal(signal.SIGINT)
    assert (process.wait(60), process.stderr.read()) == (130, b"")
    assert (os.listdir(tmp_path), (tmp_path / "out.txt").read_text()) == (["out.txt"], "old")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems count memory in other ways")
@pytest.mark.parametrize("options", ["--terms --format jsonl", "--format conllu"])
def test_a_long_lines_result_is_never_held(tmp_path, options):
    (tmp_path / "in.txt").write_text(SENTENCE * (2_000_000 // len(SENTENCE)), "utf-8")
    program = "import sys, cijie.cli; cijie.cli.main(); print(open('/proc/self/status').read())"
    command = [sys.executable, "-c", program, "cut", "in.txt", "-o", os.devnull, *options.split()]
    status = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert int(re.search(r"VmHWM:\s*(\d+)", status)[1]) < 200_000


@pytest.mark.skipif(sys.platform != "linux", reason="other systems may not enforce the limit")
def test_running_out_of_memory_is_one_line(fail, tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (150 << 20,) * 2)

    (tmp_path / "in.txt").write_text("😀" + "a" * 29_000_000, "utf-8")
    assert "out of memory" in fail("cut", "in.txt", preexec_fn=limit)


@posix_only
def test_a_terminal_shows_progress(succeed, tmp_path):
    import pty
    import termios

    (tmp_path / "in.txt").write_text(SENTENCE, "utf-8")
    reader, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    assert succeed("cut", "in.txt", stderr=terminal) == f"{CUT}\n"
    assert b"0%" in os.read(reader, 1000)
    os.close(reader)
    os.close(terminal)
