"""Serve an HTTP API, and a page to try it in."""

import argparse
import gc
import re
import socket
import sys

from cijie import CijieError, Segmenter, bundled_models
from cijie.cli import options
from cijie.extras import MissingExtraError, require
from cijie.models.bundled_models import comparing_model, default_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="(default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, help="0 picks a free one (default: 8000)")
    parser.add_argument(
        "-m",
        "--model",
        action="append",
        dest="models",
        metavar="MODEL",
        help="a model to load; repeatable, and the first is the default "
        f"(default: those of {', '.join(bundled_models())} that can run here)",
    )
    parser.add_argument(
        "--allow-origin",
        action="append",
        default=[],
        metavar="URL",
        help="let pages from this site, such as https://example.com, call the service "
        "(repeatable; default: none)",
    )
    options.add_criterion(parser)
    options.add_entity_model(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    require("serve", "fastapi", "fastapi_offline", "uvicorn")
    import uvicorn

    from cijie.server.app import create_app

    if not arguments.host:
        raise CijieError("--host is empty; to listen on every address, give 0.0.0.0")
    origins = list(map(_origin, arguments.allow_origin))
    app = create_app(_load(arguments), None if arguments.models else comparing_model(), origins)
    host, is_ipv6 = arguments.host, ":" in arguments.host
    try:
        family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        listener = socket.create_server((host, arguments.port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise CijieError(f"cannot listen on {host}, port {arguments.port}: {error}") from None
    # Accepted connections inherit this. Without it, each answer can wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}"
    # Both shorten the pauses that a large request causes the small ones beside it: full
    # collections skip what is loaded by now, and a busy thread hands the interpreter over sooner.
    gc.freeze()
    sys.setswitchinterval(0.001)
    print(f"Serving on {address}", file=sys.stderr, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def _origin(url: str) -> str:
    """As a browser spells it in its request."""
    found = re.fullmatch(r"([a-z][a-z\d+.-]*)://([\w.-]+|\[[\da-f:]+])(:\d+)?/?", url.lower(), re.A)
    if not found:
        raise CijieError(
            f"--allow-origin {url}: name one site by its scheme, its host in ASCII and any port, "
            "with no path, as in https://example.com or http://localhost:5173"
        )
    scheme, host, port = found.groups("")
    is_usual = (scheme, port) in (("http", ":80"), ("https", ":443"))
    return f"{scheme}://{host}{'' if is_usual else port}"


def _load(arguments: argparse.Namespace) -> dict[str, Segmenter]:
    own_words = options.own_words(arguments)
    segmenters: dict[str, Segmenter] = {}
    bundled = dict.fromkeys([default_model(arguments.criterion), *bundled_models()])
    for model in arguments.models or bundled:
        try:
            segmenter = Segmenter(model, entities=arguments.entity_model, **own_words)
        except MissingExtraError:
            if arguments.models:
                raise
            continue
        # -c must suit the default model. Another keeps its own default if it lacks that criterion.
        if not segmenters or str(arguments.criterion).lower() in segmenter.criteria:
            segmenter = segmenter.variant(arguments.criterion)
        name = segmenter.info.folder.name.lower()
        if name in segmenters:
            raise CijieError(f"two models would be served as {name}: rename one's folder")
        segmenters[name] = segmenter
    return segmenters
