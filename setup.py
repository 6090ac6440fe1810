"""Builds the kernel. All else is in pyproject.toml."""

import os

from setuptools import Extension, setup

kernel = Extension(
    "cijie.models._kernel",
    sources=["src/cijie/models/_kernel.c"],
    depends=[f"src/cijie/models/_kernel_{part}.h" for part in ("gaps", "math", "net", "units")],
    # Some Pythons build extensions at -O2, which leaves the kernel's loops unvectorised.
    extra_compile_args=[] if os.name == "nt" else ["-O3"],
    # Without a compiler the install still succeeds, and runs on the NumPy reference.
    optional=True,
)

setup(ext_modules=[kernel])
