"""The models that this install holds. A build may leave some out: see docs/install.md."""

from collections.abc import Iterable
from pathlib import Path

from cijie.errors import ModelError, option

BUNDLED = Path(__file__).with_name("bundled")
ALL_MODELS = ("open", "fast", "accurate")
"""The first that an install holds is its default."""
FAST_CRITERIA = ("as", "cityu", "cnc", "ctb6", "msr", "pku", "sxu", "zx")
"""Those that `fast` has and `open` lacks."""


def bundled_models() -> tuple[str, ...]:
    """The names of the models in this install, the default first."""
    return tuple(name for name in ALL_MODELS if (BUNDLED / name / "config.json").is_file())


def default_model(criterion: str | None = None) -> str:
    """The model for a user who names none. To name one of `fast`'s criteria is to choose it."""
    held = bundled_models() or ALL_MODELS
    return "fast" if str(criterion).lower() in FAST_CRITERIA and "fast" in held else held[0]


def comparing_model() -> str:
    """The default where criteria are set side by side: the model that has the nine."""
    return "fast" if "fast" in bundled_models() else default_model()


def unknown_criterion(criterion: object, known: Iterable[str]) -> str:
    message = f"unknown criterion {criterion!r}: choose from {', '.join(known)}"
    if str(criterion).lower() in FAST_CRITERIA:
        message += f", or give {option('model', 'fast')}, which has it and is for research only"
    return message


def left_out(name: str) -> ModelError:
    from cijie.extras import install_advice

    held = bundled_models()
    terms = "" if name == "open" else ", whose weights are for research only"
    advice = install_advice("accurate" if name == "accurate" else "", models=[*held, name])
    return ModelError(
        f"this install of cijie holds {', '.join(held)} and not {name}{terms}; to add it, {advice}"
    )
