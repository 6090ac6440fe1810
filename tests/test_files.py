import bz2
import gzip
import io
import lzma
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie import files
from cijie.errors import CijieError
from cijie.files import atomic_path, read_lines, stream_line_batches


class Trickle(io.RawIOBase):
    """A stream that gives a few bytes at a time, as a slow pipe does."""

    def __init__(self, data, size):
        self.data, self.size = io.BytesIO(data), size

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.data.readinto(memoryview(buffer)[: self.size])


def trickled_lines(data, size, encoding):
    stream = io.BufferedReader(Trickle(data, size))
    return [line for batch in stream_line_batches(stream, "pipe", encoding) for line in batch]


@given(
    text=st.text("词a𠮷 \r\n\x00\x0b\x0c\x1c\x85\u2028"),
    bom=st.sampled_from(["", "\ufeff"]),
    size=st.integers(1, 9),
    encoding=st.sampled_from(["utf-8", "gb18030", "utf-16-le"]),
)
def test_only_lf_crlf_and_cr_end_lines_however_the_bytes_arrive(text, bom, size, encoding):
    expected = [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]
    assert trickled_lines((bom + text).encode(encoding), size, encoding) == expected


@given(
    lines=st.lists(st.text("词a", min_size=1), max_size=9),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    size=st.integers(1, 99),
    encoding_and_fault=st.sampled_from(
        [("utf-8", b"\xff"), ("gbk", b"\xff\xff"), ("utf-16", b"\xdc\xdc"), ("utf-8", b"\xe8")]
    ),
)
def test_an_undecodable_byte_is_blamed_on_its_line(lines, end, size, encoding_and_fault):
    encoding, fault = encoding_and_fault
    data = "".join(line + end for line in lines).encode(encoding) + fault
    with pytest.raises(CijieError, match=f'pipe, line {len(lines) + 1}: .*encoding="gb18030"'):
        trickled_lines(data, size, encoding)


@pytest.mark.parametrize(
    ("name", "pack"), [("a.txt", bytes), ("a.xz", lzma.compress), ("a.GZ", gzip.compress)]
)
def test_plain_and_compressed_files_read_alike(tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack("\ufeff甲\r\n\r\n乙".encode()))
    assert list(read_lines(tmp_path / name)) == ["甲", "", "乙"]


@pytest.mark.parametrize(("name", "pack"), [("a.xz", lzma.compress), ("a.gz", gzip.compress)])
@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-9], lambda data: data[:12] + bytes(9) + data[21:], lambda _: b"text" * 9],
)
def test_a_damaged_archive_is_named(tmp_path, name, pack, damage):
    (tmp_path / name).write_bytes(damage(pack("一行文字\n".encode() * 99)))
    with pytest.raises(CijieError, match=f"{name}: damaged"):
        list(read_lines(tmp_path / name))


@pytest.mark.parametrize("order", ["le", "be"])
def test_utf_16_is_read_when_it_is_named(order):
    data = "\ufeff词\r\na".encode(f"utf-16-{order}")
    assert trickled_lines(data, 3, "utf-16") == ["词", "a"]
    with pytest.raises(CijieError, match=r'pipe, line 1: .*encoding="utf-16"'):
        trickled_lines(data, 3, "utf-8")
    with pytest.raises(CijieError, match="pipe, line 1: not valid utf-16"):
        trickled_lines(data[2:], 3, "utf-16")


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, bz2.compress])
def test_a_compressed_stream_is_not_taken_for_text(pack):
    with pytest.raises(CijieError, match=r"pipe, line \d+: .* unpacked"):
        trickled_lines(pack("文字".encode()), 99, "utf-8")


@pytest.mark.parametrize("encoding", ["utf-9", "base64", ""])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(CijieError, match="not a known text encoding"):
        trickled_lines(b"", 1, encoding)


def test_the_limit_is_on_one_line_not_on_the_file(monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 5)
    assert trickled_lines(b"12345\n" * 3, 2, "ascii") == ["12345"] * 3
    with pytest.raises(CijieError, match="line 2: longer than the limit of 5"):
        trickled_lines(b"12345\n123456\n", 2, "ascii")


def test_atomic_path_replaces_at_the_end_and_keeps_the_mode(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    path.chmod(0o640)
    mode = path.stat().st_mode  # Windows keeps less of it.
    with atomic_path(path) as temporary:
        temporary.write_text("new")
        assert (temporary.suffix, path.read_text()) == (".txt", "old")
    assert (path.read_text(), path.stat().st_mode) == ("new", mode)
    assert os.listdir(tmp_path) == ["out.txt"]


@pytest.mark.parametrize("create", ["touch", "mkdir"])
def test_atomic_path_leaves_nothing_after_a_failure(tmp_path, create):
    path = tmp_path / "out.txt"
    path.write_text("old")

    def interrupted_write():
        with atomic_path(path) as temporary:
            getattr(temporary, create)()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted_write()
    assert (os.listdir(tmp_path), path.read_text()) == (["out.txt"], "old")


def test_atomic_path_takes_the_longest_names(tmp_path):
    for name in ("词" * 85, "a." + "b" * 253):
        with atomic_path(tmp_path / name) as temporary:
            temporary.write_text("new")
        assert (tmp_path / name).read_text() == "new"


def test_atomic_path_errors_name_the_real_path(tmp_path):
    path = tmp_path / "absent" / "out.txt"
    with pytest.raises(FileNotFoundError) as caught, atomic_path(path) as temporary:
        temporary.touch()
    assert caught.value.filename == str(path)
