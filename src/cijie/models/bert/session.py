"""ONNX Runtime, made to stay offline, keep to its cores and survive a fork."""

import ctypes
import os

import numpy as np
from numpy.typing import NDArray

from cijie.cores import count_cores

# Its official builds report to Microsoft and store a device id, from the moment that they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime


class Session:
    """Runs a graph with one output. In a forked child it does so on the calling thread alone."""

    # Kept here because a module's names may be gone when `__del__` runs at exit.
    _getpid = staticmethod(os.getpid)
    _leak = staticmethod(ctypes.PYFUNCTYPE(None, ctypes.py_object)(("Py_IncRef", ctypes.pythonapi)))

    def __init__(self, model: bytes) -> None:
        self._pid = os.getpid()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = _count_threads()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            model,
            options,
            providers=["CPUExecutionProvider"],
            # The fused operator takes several times as long as the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def run(self, **inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        output: NDArray[np.float32] = self._session.run(None, inputs)[0]
        return output

    def __del__(self) -> None:
        # Freeing a session waits for its threads, which a forked child does not have.
        if self._getpid() != self._pid:
            self._leak(self._session)


def _count_threads() -> int:
    # Honour the variable that NumPy and PyTorch users already set. Left to itself, ONNX Runtime
    # would count the whole machine's cores and pin a thread to each, whatever the process may use.
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return (int(asked) if asked.isdecimal() else 0) or count_cores()
