"""Reading a safetensors file straight into the memory that the core will use.

The `safetensors` package would copy each tensor twice, or else import NumPy.
"""

import json
import math
import mmap
import sys
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

_DTYPES = {"I8": "<i1", "U8": "<u1", "I16": "<i2", "U16": "<u2", "I32": "<i4", "U32": "<u4"}
_DTYPES |= {"F16": "<f2", "F32": "<f4"}
_MAX_HEADER_BYTES = 100_000_000
_CACHE_LINE, _HUGE_PAGE = 64, 2 << 20


@dataclass(frozen=True)
class Tensor:
    """Plain bytes with a shape, so that the core's path need not import NumPy."""

    dtype: str
    shape: tuple[int, ...]
    data: bytes | memoryview

    def numpy(self) -> "NDArray[Any]":
        import numpy as np

        return np.frombuffer(self.data, _DTYPES[self.dtype]).reshape(self.shape)


def read_tensors(path: Path) -> tuple[dict[str, Tensor], int]:
    """The tensors and the file's CRC-32. Raises ValueError if the file is not well formed."""
    with path.open("rb") as file:
        head = file.read(8)
        head += file.read(min(int.from_bytes(head, "little"), _MAX_HEADER_BYTES))
        n_bytes = path.stat().st_size - len(head)
        layout = _layout(head[8:], n_bytes)
        memory = _allocate(n_bytes + _CACHE_LINE * (len(layout) + 1))
        tensors, checksum, at = {}, zlib.crc32(head), 0
        for name, dtype, shape, size in layout:
            data = memory[at : at + size]
            file.readinto(data)
            tensors[name], checksum = Tensor(dtype, shape, data), zlib.crc32(data, checksum)
            at += size + -size % _CACHE_LINE
    return tensors, checksum


def _layout(header: bytes, n_bytes: int) -> list[tuple[str, str, tuple[int, ...], int]]:
    """Each tensor's name, type, shape and size, in the order of the file."""
    layout, at = [], 0
    try:
        entries = {k: v for k, v in json.loads(header).items() if k != "__metadata__"}
        for name, entry in sorted(entries.items(), key=lambda item: item[1]["data_offsets"]):
            dtype, shape = entry["dtype"], tuple(entry["shape"])
            if not all(type(n) is int and n >= 0 for n in shape):
                raise ValueError(name)
            size = math.prod(shape) * int(_DTYPES[dtype][-1])
            if entry["data_offsets"] != [at, at + size]:
                raise ValueError(name)
            layout.append((name, dtype, shape, size))
            at += size
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise ValueError("its header is not valid") from None
    if at != n_bytes:
        raise ValueError(f"it holds {n_bytes:,} bytes of tensors, and should hold {at:,}")
    return layout


def _allocate(n_bytes: int) -> memoryview:
    """On huge pages where there are any: look-ups jump about, and would miss the TLB."""
    if sys.platform != "linux":
        return memoryview(mmap.mmap(-1, n_bytes))
    # Linux aligns a mapping to huge pages if its size is a multiple of theirs.
    memory = mmap.mmap(-1, n_bytes + -n_bytes % _HUGE_PAGE, mmap.MAP_PRIVATE)
    with suppress(OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(memory)
