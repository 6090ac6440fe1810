import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import cijie


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gcc"), reason="needs GCC on Linux")
def test_the_kernel_under_address_sanitizer(tmp_path):
    models = tmp_path / "cijie" / "native"
    ignore = shutil.ignore_patterns("*.so", "training", "accurate")
    shutil.copytree(Path(cijie.__file__).parent, models.parent, ignore=ignore)
    flags = ["-O1", "-g", "-fwrapv", "-fsanitize=address", "-shared", "-fPIC"]
    include = f"-I{sysconfig.get_path('include')}"
    subprocess.run(
        ["gcc", *flags, include, "python/module.c", "-o", "_core.so"], cwd=models, check=True
    )
    library = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    environment = os.environ | {
        "LD_PRELOAD": library,
        "ASAN_OPTIONS": "detect_leaks=0",
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": str(tmp_path),
    }
    arguments = [
        "-q",
        "-s",
        "-p",
        "no:cacheprovider",
        str(Path(__file__).with_name("test_core.py")),
    ]
    program = (
        "import pytest, sys; from cijie.native import _core\n"
        f"assert _core.__file__.startswith({str(tmp_path)!r}); sys.exit(pytest.main({arguments}))"
    )
    environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    run = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True)
    assert run.returncode == 0, (run.stdout + run.stderr).decode()[-4000:]
