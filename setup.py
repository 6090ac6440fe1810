"""Builds the kernel. All else is in pyproject.toml."""

import os

from setuptools import Extension, setup

kernel = Extension(
    "cijie.native._core",
    sources=["src/cijie/native/python/module.c"],
    # Some Pythons build extensions at -O2, which leaves the kernel's loops unvectorised.
    extra_compile_args=[] if os.name == "nt" else ["-O3"],
    # Without a compiler the install still succeeds, and runs on the NumPy reference.
    optional=True,
)

setup(ext_modules=[kernel])
