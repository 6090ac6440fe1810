import json
import shlex
import sys

import pytest

from cijie.extras import MissingExtraError, require


@pytest.fixture
def advice(tmp_path, monkeypatch):
    """Return the message for a cijie that pip installed with the given direct_url.json."""

    def message(origin):
        record = tmp_path / "site" / "cijie-0.1.0.dist-info"
        record.mkdir(parents=True)
        (record / "METADATA").write_text("Name: cijie\nVersion: 0.1.0\n")
        (record / "direct_url.json").write_text(json.dumps(origin))
        monkeypatch.syspath_prepend(record.parent)
        with pytest.raises(MissingExtraError) as raised:
            require("train", "json", "absent_package")
        return str(raised.value)

    return message


def pip_arguments(message):
    command = shlex.split(message.partition("run: ")[2])
    assert command[:4] == [sys.executable, "-m", "pip", "install"]
    return command[4:]


def test_an_installed_module_is_not_imported(tmp_path, monkeypatch):
    (tmp_path / "heavy_package.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    require("train", "heavy_package")
    assert "heavy_package" not in sys.modules


def test_the_error_names_the_extra_and_only_what_is_missing():
    with pytest.raises(ImportError, match=r"'train' extra \(missing: absent, absent.inner\)"):
        require("train", "json", "absent", "absent.inner")


@pytest.mark.parametrize(
    ("name", "details", "flags"),
    [
        ("my 项目's clone", {"dir_info": {}}, []),
        ("clone", {"dir_info": {"editable": True}}, ["-e"]),
        ("cijie-0.1.0-py3-none-any.whl", {"archive_info": {}}, []),
    ],
)
def test_a_local_source_is_named_by_path(advice, tmp_path, name, details, flags):
    source = tmp_path / name
    source.touch()
    assert pip_arguments(advice({"url": source.as_uri(), **details})) == [
        *flags,
        f"{source}[train]",
    ]


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123"}}


@pytest.mark.parametrize(
    ("origin", "url"),
    [
        ({"url": "file:///srv/cijie", **GIT}, "git+file:///srv/cijie@abc123"),
        ({"url": "ssh://git@example.org/c.git", **GIT}, "git+ssh://git@example.org/c.git@abc123"),
        ({"url": "https://me:secret@example.org/c", **GIT}, "git+https://example.org/c@abc123"),
        ({"url": "https://secret@example.org/c.whl?token=secret"}, "https://example.org/c.whl"),
        (
            {"url": "https://example.org/c", "subdirectory": "python", **GIT},
            "git+https://example.org/c@abc123#subdirectory=python",
        ),
    ],
)
def test_a_url_is_given_without_credentials(advice, origin, url):
    assert pip_arguments(advice(origin)) == [f"cijie[train] @ {url}"]


@pytest.mark.parametrize("origin", [{}, [], {"url": "file:///deleted/clone", "dir_info": {}}])
def test_without_a_usable_source_the_advice_is_a_clone(advice, origin):
    assert advice(origin).endswith('in a clone of cijie, run: pip install ".[train]"')
