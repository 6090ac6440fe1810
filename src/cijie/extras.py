"""Answer a missing optional dependency with the command that installs it."""

from importlib.util import find_spec


class MissingExtraError(ImportError):
    """A feature needs packages that were not installed with cijie."""


def require(extra: str, *modules: str) -> None:
    """Raise MissingExtraError unless all `modules` are installed. None of them is imported."""
    missing = [module for module in modules if not _is_installed(module)]
    if missing:
        raise MissingExtraError(
            f"this needs the '{extra}' extra (missing: {', '.join(missing)}); "
            f"{_install_advice(extra)}",
            name=missing[0],
        )


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:  # the parent of a dotted name
        return False


def _install_advice(extra: str) -> str:
    # Imported here because they are slow, and needed only on the way out.
    import shlex
    import sys
    from importlib import metadata

    # cijie is not on PyPI, so `pip install cijie[extra]` could fetch a stranger's package.
    records = (found.read_text("direct_url.json") for found in metadata.distributions(name="cijie"))
    arguments = _pip_arguments(extra, next(filter(None, records), "{}"))
    if arguments is None:
        return f'in a clone of cijie, run: pip install ".[{extra}]"'
    return f"run: {shlex.join([sys.executable, '-m', 'pip', 'install', *arguments])}"


def _pip_arguments(extra: str, direct_url_json: str) -> list[str] | None:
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
        return [*editable, f"{path}[{extra}]"] if path.exists() else None

    # A user name, a password and a query can all be secrets. SSH's "git" is not one.
    user, _, host = parts.netloc.rpartition("@")
    url = f"{parts.scheme}://{'git@' if user == 'git' else ''}{host}{parts.path}"
    if vcs:
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if subdirectory:
        url += f"#subdirectory={subdirectory}"
    return [f"cijie[{extra}] @ {url}"]
