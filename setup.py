"""Builds the core into an extension for Python and one for SQLite.

Without a C compiler, it takes one from PyPI.
scripts/bundling.py chooses the models, and all else is in pyproject.toml.
"""

import os
import runpy
import sys
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext, customize_compiler, new_compiler
from setuptools.errors import BaseError, CCompilerError


def has_compiler():
    """Only a trial tells: macOS has a `cc` that compiles nothing, and Linux may lack headers."""
    compiler = new_compiler()
    customize_compiler(compiler)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "trial.c").write_text("#include <stdlib.h>\n")
        try:
            compiler.compile([str(Path(folder, "trial.c"))], folder)
        except (BaseError, CCompilerError):
            return False
    return True


# A compiler that the user names is never passed over.
TAKES_ZIG = not os.environ.get("CC") and not has_compiler()
FLAGS = ["-std=c11", "-fvisibility=hidden"]
# Some Pythons build extensions at -O2, which leaves the loops unvectorised. Less is for debugging.
if not {"-O0", "-O1", "-Og"} & set(os.environ.get("CFLAGS", "").split()):
    FLAGS.append("-O3")


class BuildCore(build_ext):
    def build_extensions(self):
        self.parallel = None
        if TAKES_ZIG:
            loadable.sources = [*CORE_SOURCES, *loadable.sources]
        else:
            # The core is compiled once, for the first of the two.
            loadable.extra_objects = self.compiler.object_filenames(
                CORE_SOURCES, output_dir=self.build_temp
            )
        super().build_extensions()

    def get_export_symbols(self, extension):
        return [] if extension is loadable else super().get_export_symbols(extension)

    def build_extension(self, extension):
        if TAKES_ZIG:
            return self.build_with_zig(extension)
        extension.extra_compile_args = {
            "msvc": ["/std:c11", "/utf-8"],
            # GCC for Windows does not align the stack for AVX, and spills as if it did.
            "mingw32": [*FLAGS, "-Wa,-muse-unaligned-vector-move"],
        }.get(self.compiler.compiler_type, FLAGS)
        super().build_extension(extension)

    def build_with_zig(self, extension):
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        # Zig would build for this very processor, and an installer may pass the wheel on.
        flags = ["-shared", "-s", "-mcpu=baseline", "-O3", *FLAGS, "-DCIJIE_EXPORT"]
        flags += [f"-I{folder}" for folder in [*extension.include_dirs, *self.include_dirs]]
        if sys.platform == "darwin":
            flags += ["-undefined", "dynamic_lookup"]
        if sys.platform == "win32":
            library = "python{}{}".format(*sys.version_info)
            if sysconfig.get_config_var("Py_GIL_DISABLED"):
                library, flags = f"{library}t", [*flags, "-DPy_GIL_DISABLED"]
            flags += [f"-L{Path(sys.base_prefix, 'libs')}", f"-l{library}"]
        os.environ.setdefault("ZIG_GLOBAL_CACHE_DIR", os.path.abspath(self.build_temp))
        command = [sys.executable, "-m", "ziglang", "cc", *extension.sources, *flags]
        self.spawn([*command, "-o", str(target)])


def files(*patterns):
    return sorted(path.as_posix() for pattern in patterns for path in Path().glob(pattern))


CORE_SOURCES = files("core/src/*.c")
core = Extension(
    "cijie.native._core",
    sources=[*CORE_SOURCES, *files("src/cijie/native/*.c")],
    depends=files("core/*/*.h", "src/cijie/native/*.h"),
    include_dirs=["core/src"],
    # The tests call cijie.h in this very file, and so on every platform that they run on.
    define_macros=[("CIJIE_EXPORT", None)],
)
# Not a Python module: any SQLite loads it by its path.
loadable = Extension(
    "cijie.native._sqlite",
    sources=files("bindings/sqlite/*.c"),
    depends=files("core/*/*.[ch]", "bindings/sqlite/*.h"),
    include_dirs=["core/include"],
)

bundling = runpy.run_path("scripts/bundling.py")
setup(
    ext_modules=[core, loadable],
    cmdclass={"build_ext": BuildCore, **bundling["COMMANDS"]},
    setup_requires=["ziglang~=0.17.0"] if TAKES_ZIG else [],
    **bundling["ARGUMENTS"],
)
