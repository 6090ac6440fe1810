"""cijie.h through ctypes. The extension exports it, so these calls need no other build."""

import ctypes
import enum
import functools
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint32, c_void_p

from cijie.native import _core

library = ctypes.CDLL(_core.__file__)
library.cijie_explain.restype = library.cijie_model_criterion.restype = c_char_p

Status = enum.IntEnum(
    "Status",
    "OK NO_MEMORY BAD_ARGUMENT BAD_UTF8 TOO_LONG UNKNOWN_NAME "
    "WRONG_MODEL DAMAGED_MODEL NEWER_MODEL",
    start=0,
)
WORDS, SEARCH_TOKENS, TAGS, TERMS, ATOMS = range(5)


class Refused(Exception):
    pass


class Bytes(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))

    def __init__(self, text=b""):
        self.kept = text.encode() if isinstance(text, str) else text
        super().__init__(ctypes.cast(self.kept, c_void_p), len(self.kept))

    def __str__(self):
        return ctypes.string_at(self.data, self.size).decode()


class Options(ctypes.Structure):
    _fields_ = (
        *[("model", c_void_p), ("criterion", c_char_p), ("words", c_void_p)],
        *[("tagger", c_void_p), ("tagset", c_char_p)],
        *[("keep_script", c_int), ("terms_version", c_int)],
    )


class Token(ctypes.Structure):
    _fields_ = (
        *[("text", Bytes), ("tag", Bytes), ("start", c_uint32), ("end", c_uint32)],
        *[("position", c_uint32), ("kind", c_int)],
    )


def call(name, *arguments):
    if status := getattr(library, f"cijie_{name}")(*arguments):
        raise Refused(Status(status).name)


@functools.cache
def open_model(folder):
    files = (Bytes((folder / name).read_bytes()) for name in ("config.json", "model.safetensors"))
    call("model_open", *files, byref(model := c_void_p()), None)
    return model


def new_words():
    call("words_new", byref(words := c_void_p()))
    return words


def add(words, parts, tag="", strength=0):
    kept = list(map(Bytes, parts))
    call("words_add", words, (Bytes * len(kept))(*kept), c_size_t(len(kept)), Bytes(tag), strength)


def cut(text, output, **options):
    """Each token's text, offsets in characters, position, tag and kind."""
    return _answer(lambda own, given, *out: call("cut", own, given, output, *out), text, options)


def find_entities(text, recognizer, **options):
    """The same of each entity."""
    return _answer(lambda own, *rest: call("find_entities", own, recognizer, *rest), text, options)


def _answer(ask, text, options):
    call("cutter_new", byref(Options(**options)), byref(cutter := c_void_p()))
    given, tokens, n = (
        text if isinstance(text, Bytes) else Bytes(text),
        POINTER(Token)(),
        c_size_t(),
    )

    def characters(n_bytes):
        return len(given.kept[:n_bytes].decode())

    try:
        ask(cutter, given, byref(tokens), byref(n))
        return [
            (str(t.text), characters(t.start), characters(t.end), t.position, str(t.tag), t.kind)
            for t in tokens[: n.value]
        ]
    finally:
        library.cijie_cutter_free(cutter)
