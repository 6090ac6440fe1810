"""The models that this install holds. A build may leave some out: see docs/install.md."""

from pathlib import Path

from cijie.errors import ModelError

BUNDLED = Path(__file__).with_name("bundled")
ALL_MODELS = ("fast", "open", "accurate")
"""The first that an install holds is its default."""


def bundled_models() -> tuple[str, ...]:
    """The names of the models in this install, the default first."""
    return tuple(name for name in ALL_MODELS if (BUNDLED / name / "config.json").is_file())


def default_model() -> str:
    return (bundled_models() or ALL_MODELS)[0]


def left_out(name: str) -> ModelError:
    from cijie.extras import install_advice

    held = bundled_models()
    terms = "" if name == "open" else ", whose weights are for research only"
    advice = install_advice("accurate" if name == "accurate" else "", models=[*held, name])
    return ModelError(
        f"this install of cijie holds {', '.join(held)} and not {name}{terms}; to add it, {advice}"
    )
