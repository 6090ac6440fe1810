"""Finding the tagger, the keyword model and the entity model that go with a segmenter."""

import os
from pathlib import Path

from cijie.errors import ModelError
from cijie.models.bundled_models import ALL_MODELS, BUNDLED, default_model, left_out
from cijie.models.loading import ModelInfo
from cijie.models.store import CONFIG_FILE, WEIGHTS_FILE

TAGGER, KEYWORDS, ENTITIES = "tagger", "keywords", "entities"


def _bundled(model: str, part: str) -> Path:
    """`accurate` borrows from `fast`, and all share one entity model, which every build holds."""
    owner = "" if part == ENTITIES else "fast" if model == "accurate" else model
    return BUNDLED / owner / part


def find_companion(info: ModelInfo, part: str) -> Path:
    """The model's own sub-folder; or `fast`'s, for a research model or one adapted from it; or
    the default model's, which adds no terms that the user did not choose."""
    # The name alone proves nothing: it is that of a recipe's file.
    is_research = info.name.partition("+")[0] in ("fast", "accurate") and "research" in info.terms
    bundled = ["fast"] if is_research else []
    for folder in [info.folder / part, *(_bundled(n, part) for n in [*bundled, default_model()])]:
        if (folder / CONFIG_FILE).is_file():
            return folder
    raise ModelError(f"this install has no {part} folder for the model {info.name!r}: reinstall it")


def named_companion(name: str | os.PathLike[str], part: str) -> Path:
    """A folder that `cijie train` wrote, or the name of the bundled model to borrow from."""
    folder = Path(os.path.expanduser(name)).resolve()
    if isinstance(name, str) and name.lower() in ALL_MODELS:
        folder = _bundled(name.lower(), part)
        if not folder.parent.is_dir():
            raise left_out(folder.parent.name)
    if not (folder / CONFIG_FILE).is_file():
        names = [name for name in ALL_MODELS if _bundled(name, part).is_dir()]
        raise ModelError(
            f"no {part} model at {os.fspath(name)!r}: give {', '.join(names)} "
            f"or a folder with {CONFIG_FILE} and {WEIGHTS_FILE}"
        )
    return folder


def portable_name(folder: Path | None) -> str | None:
    """What `named_companion` takes. A bundled one goes by name, to open under another install."""
    if folder is None or BUNDLED not in folder.parents:
        return None if folder is None else str(folder)
    return ALL_MODELS[0] if folder.parent == BUNDLED else folder.parent.name


def stamp(folder: Path) -> object:
    """Changes when the folder is rewritten, for a cache of loaded weights."""
    files = [path.stat() for path in (folder / CONFIG_FILE, folder / WEIGHTS_FILE) if path.exists()]
    return tuple((file.st_ino, file.st_size, file.st_mtime_ns) for file in files)
