"""The part of setup.py that bundles the models which CIJIE_MODELS names, and states their terms.

All that was learned from a model's data lies under its folder, so a build keeps or drops folders.
Every build keeps the entity model, which serves them all.
"""

import os
import re
import shutil
from pathlib import Path

from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py
from setuptools.command.editable_wheel import editable_wheel
from setuptools.command.sdist import sdist

BUNDLED = Path("src/cijie/models/bundled")
ENTITIES = "entities"
SETTING = os.environ.get("CIJIE_MODELS")


def choose_folders() -> list[str]:
    present = sorted({config.parent.name for config in BUNDLED.glob("*/config.json")} - {ENTITIES})
    if SETTING is None:
        return present
    names = set(re.findall(r"[^,\s]+", SETTING.lower()))
    if "accurate" in names:
        names.add("fast")  # Its folder holds the tagger and the keyword statistics of both.
    if not names or not names <= set(present):
        raise SystemExit(
            f"CIJIE_MODELS is {SETTING!r}: name one or more of {', '.join(present)}, between commas"
        )
    return sorted(names)


MODELS = choose_folders()
FOLDERS = [*MODELS, ENTITIES]


def is_kept(file: str) -> bool:
    path, bundled = Path(file).absolute(), BUNDLED.absolute()
    return not path.is_relative_to(bundled) or path.relative_to(bundled).parts[0] in FOLDERS


def kept(pattern: str) -> list[Path]:
    return sorted(path for name in FOLDERS for path in (BUNDLED / name).rglob(pattern))


def license_expression() -> str:
    """The licences that head the package's notice, and the one beside each set of weights."""
    licenses = {}
    for notice in [Path("NOTICE"), *(path.with_name("NOTICE") for path in kept("*.safetensors"))]:
        text = notice.read_text("utf-8") if notice.is_file() else ""
        if not (stated := re.match("SPDX-License-Identifier: (.+)", text)):
            raise SystemExit(f"{notice} must begin with SPDX-License-Identifier: and its licences")
        licenses |= dict.fromkeys(stated[1].strip().split(" AND "))
    return " AND ".join(licenses)


class BuildPy(build_py):
    def find_data_files(self, package, src_dir):
        return list(filter(is_kept, super().find_data_files(package, src_dir)))


class Sdist(sdist):
    def make_release_tree(self, base_dir, files):
        super().make_release_tree(base_dir, list(filter(is_kept, files)))


class Wheel(bdist_wheel):
    def run(self):
        # A wheel takes all that lies in these, whichever build left it there.
        for folder in (self.get_finalized_command("build").build_lib, self.bdist_dir):
            if os.path.exists(folder) and not self.skip_build:
                shutil.rmtree(folder)
        super().run()


class Editable(editable_wheel):
    def run(self):
        if SETTING is not None:
            raise SystemExit("an editable install sees every model: drop -e or CIJIE_MODELS")
        super().run()


COMMANDS = {"build_py": BuildPy, "sdist": Sdist, "bdist_wheel": Wheel, "editable_wheel": Editable}
ARGUMENTS = {
    "license_expression": license_expression(),
    "license_files": ["LICENSE*", "NOTICE", *map(Path.as_posix, kept("NOTICE") + kept("LICENSE*"))],
    # 0.1.0+open: the wheel's name shows what it holds, and pip never takes it for another build.
    "options": {"egg_info": {"tag_build": f"+{'.'.join(MODELS)}"}} if SETTING else {},
}
