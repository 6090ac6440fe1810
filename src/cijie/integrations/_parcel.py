"""A Segmenter as bytes that open on another machine: a zip of its settings and its own models."""

import io
import json
import re
import zipfile
from pathlib import Path

from cijie import ModelError, Segmenter, bundled_models
from cijie.models.bundled_models import ALL_MODELS
from cijie.models.companions import ENTITIES, KEYWORDS, TAGGER
from cijie.models.store import CONFIG_FILE, WEIGHTS_FILE

_VERSION = 1
_SETTINGS_FILE = "segmenter.json"
_MODEL_FILES = CONFIG_FILE, WEIGHTS_FILE
_FILES = [
    *_MODEL_FILES,
    *(f"{part}/{name}" for part in (TAGGER, KEYWORDS, ENTITIES) for name in _MODEL_FILES),
]
_NAMED_PARTS = TAGGER, ENTITIES
"""The settings that may name a folder. In the parcel, each is a sub-folder of its own name."""


def pack(segmenter: Segmenter) -> bytes:
    settings = segmenter.__getstate__()
    settings["patterns"] = [(pattern.pattern, pattern.flags) for pattern in settings["patterns"]]
    files = {}
    if settings["model"] not in bundled_models():
        folder, settings["model"] = Path(settings["model"]), None
        files = {name: (folder / name).read_bytes() for name in _FILES if (folder / name).exists()}
    for part in _NAMED_PARTS:
        if settings[part] not in (None, *ALL_MODELS):
            folder, settings[part] = Path(settings[part]), f"./{part}"
            files |= {f"{part}/{name}": (folder / name).read_bytes() for name in _MODEL_FILES}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(
            zipfile.ZipInfo(_SETTINGS_FILE), json.dumps({"version": _VERSION, **settings})
        )
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def unpack(parcel: bytes, folder: str) -> Segmenter:
    """A user's own model is written to `folder`, which must stay for as long as it is copied."""
    try:
        with zipfile.ZipFile(io.BytesIO(parcel)) as archive:
            settings = json.loads(archive.read(_SETTINGS_FILE))
            version = settings.pop("version")
            names = {*(() if settings["model"] else _MODEL_FILES)}
            names |= set(_FILES).intersection(archive.namelist())
            files = {name: archive.read(name) for name in names}
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise ModelError(f"the saved Segmenter is damaged: {error}") from None
    if version > _VERSION:
        raise ModelError("the Segmenter was saved by a newer release: upgrade cijie")
    settings["patterns"] = [re.compile(*pattern) for pattern in settings["patterns"]]
    for name, data in files.items():
        Path(folder, name).parent.mkdir(exist_ok=True)
        Path(folder, name).write_bytes(data)
    for part in _NAMED_PARTS:
        if settings.get(part) == f"./{part}":
            settings[part] = Path(folder, part)
    segmenter = object.__new__(Segmenter)
    segmenter.__setstate__(settings | {"model": settings["model"] or folder})
    return segmenter
