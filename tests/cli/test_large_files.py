import bz2
import json
import os
import signal
import sys
import time
from pathlib import Path

import pytest
from samples import SENTENCE

import cijie

CUT = " ".join(cijie.cut(SENTENCE))
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def test_jobs_keep_the_order_and_the_dictionary(succeed, tmp_path):
    text = "".join(f"{number}{SENTENCE}\n\n" for number in range(90_000))
    (tmp_path / "a.txt").write_text(text, "utf-8")
    (tmp_path / "b.bz2").write_bytes(bz2.compress(SENTENCE.encode()))
    (tmp_path / "words.txt").write_text("学学习", "utf-8")
    arguments = ["cut", "a.txt", "b.bz2", "a.txt", "--dict", "words.txt"]
    output = succeed(*arguments, "--jobs", 2)
    assert output.count("学学习") == 180_001
    assert output == succeed(*arguments)


def test_jobs_in_threads_keep_the_order(succeed):
    text = "".join(f"{number}{SENTENCE}\n\n" for number in range(30_000))
    assert succeed("cut", "--jobs", 2, text=text) == succeed("cut", text=text)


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
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
@pytest.mark.parametrize("n_jobs", [2, 4], ids=["threads", "processes"])
def test_jobs_end_with_their_parent(start, stop, n_jobs):
    process = start("cut", "-j", n_jobs, "-o", os.devnull, process_group=0)
    # Just enough for the jobs to be starting. A terminal sends Ctrl-C to all of them.
    process.stdin.write(f"{SENTENCE}\n".encode() * 90_000)
    (os.killpg if stop == "SIGINT" else os.kill)(process.pid, signal.Signals[stop])
    # The pipes close only when every job has ended.
    _, errors = process.communicate(timeout=60)
    assert b"Traceback" not in errors


def first_job(process, n_begun=1):
    while True:
        assert process.poll() is None
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        # Until it runs a program of its own, its parent is suspended.
        jobs = [pid for pid in children if b"worker" in Path(f"/proc/{pid}/cmdline").read_bytes()]
        if len(jobs) >= n_begun:
            return int(jobs[0])
        time.sleep(0.005)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_ctrl_c_waits_for_no_job_however_often_it_is_pressed(start, tmp_path):
    (tmp_path / "in.txt").write_text(f"{SENTENCE}\n" * 90_000, "utf-8")
    (tmp_path / "out.txt").write_text("old")
    process = start("cut", "in.txt", "-j", 4, "-o", "out.txt", process_group=0)
    # A stopped job never finishes, so the command ends only if it does not wait.
    # Once the second has begun, the command surely knows of the first.
    os.kill(first_job(process, n_begun=2), signal.SIGSTOP)
    for _ in range(30_000):
        if process.poll() is not None:
            break
        os.killpg(process.pid, signal.SIGINT)
        time.sleep(0.001)
    assert (process.returncode, process.communicate(timeout=60)[1]) == (130, b"")
    assert sorted(os.listdir(tmp_path)) == ["in.txt", "out.txt"]
    assert (tmp_path / "out.txt").read_text() == "old"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_job_that_is_killed_as_it_loads_is_reported(start, tmp_path):
    (tmp_path / "in.txt").write_text(SENTENCE, "utf-8")
    # More than a pipe holds.
    (tmp_path / "words.txt").write_text("\n".join(f"第{n}词" for n in range(30_000)), "utf-8")
    process = start("cut", "in.txt", "-j", 4, "--dict", "words.txt")
    os.kill(first_job(process), signal.SIGKILL)
    assert b"cijie: error: a job was killed" in process.communicate(timeout=60)[1]
    assert process.returncode == 1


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
