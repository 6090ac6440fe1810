"""Answer a missing optional dependency or model with the command that installs it."""

from collections.abc import Sequence
from importlib.util import find_spec


class MissingExtraError(ImportError):
    """A feature needs packages that were not installed with cijie."""


def require(extra: str, *modules: str) -> None:
    """Raise MissingExtraError unless all `modules` are installed. None of them is imported."""
    missing = [module for module in modules if not _is_installed(module)]
    if missing:
        raise MissingExtraError(
            f"this needs the '{extra}' extra (missing: {', '.join(missing)}); "
            f"{install_advice(extra)}",
            name=missing[0],
        )


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:  # the parent of a dotted name
        return False


def install_advice(extra: str, *, models: Sequence[str] = ()) -> str:
    """How to install cijie again, with this extra if any, and with these models or the same."""
    # Imported here because they are slow, and needed only on the way out.
    import shlex
    import subprocess
    import sys
    from importlib import metadata

    # cijie is not on PyPI, so `pip install cijie[extra]` could fetch a stranger's package.
    installs = list(metadata.distributions(name="cijie"))
    records = (found.read_text("direct_url.json") for found in installs)
    extras = f"[{extra}]" if extra else ""
    arguments = _pip_arguments(extras, next(filter(None, records), "{}"))
    if models and arguments and arguments[-1].removesuffix(extras).endswith((".whl", ".tar.gz")):
        arguments = None  # A built file has no other models to give.

    # A build of some models says so in its version, 0.1.0+open. An extra must not bring the rest.
    label = installs[0].version.partition("+")[2] if installs else ""
    setting = ",".join(models) or label.replace(".", ",")
    if arguments and "-e" in arguments:
        setting = ""
    # pip's cache does not tell builds of one commit apart.
    flags = ["--no-cache-dir"] if setting else []
    is_windows = sys.platform == "win32"
    if arguments is None:
        where, command = "in a clone of cijie, ", " ".join(["pip install", *flags, f'".{extras}"'])
    else:
        join = subprocess.list2cmdline if is_windows else shlex.join
        where, command = "", join([sys.executable, "-m", "pip", "install", *flags, *arguments])
    if setting and is_windows:
        return f"{where}set the variable CIJIE_MODELS to {setting} and run: {command}"
    return f"{where}run: {f'CIJIE_MODELS={setting} ' if setting else ''}{command}"


def _pip_arguments(extras: str, direct_url_json: str) -> list[str] | None:
    """Name the source that cijie was installed from (PEP 610), if it is still there."""
    import json
    from pathlib import Path
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    try:
        origin = json.loads(direct_url_json)
        parts = urlsplit(origin["url"])
    except (ValueError, KeyError, TypeError):
        return None
    subdirectory = origin.get("subdirectory", "")
    vcs = origin.get("vcs_info")
    if parts.scheme == "file" and not vcs:
        path = Path(url2pathname(parts.path), subdirectory)
        editable = ["-e"] if origin.get("dir_info", {}).get("editable") else []
        return [*editable, f"{path}{extras}"] if path.exists() else None

    # A user name, a password and a query can all be secrets. SSH's "git" is not one.
    user, _, host = parts.netloc.rpartition("@")
    url = f"{parts.scheme}://{'git@' if user == 'git' else ''}{host}{parts.path}"
    if vcs:
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if subdirectory:
        url += f"#subdirectory={subdirectory}"
    return [f"cijie{extras} @ {url}"]
