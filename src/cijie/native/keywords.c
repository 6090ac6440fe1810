/* CompiledRanker: a keyword model over the buffers of its tensors. Twin: models/keywords/reference.py. */

#include "binding.h"

#include "keywords.h"

/* The fields of KeywordWeights. */
enum { RANKER_FOLDS, RANKER_KEYS, RANKER_WORDS, RANKER_TERMS, RANKER_WEIGHTS, N_RANKER_TENSORS };

typedef struct {
    PyObject_HEAD
    Py_buffer buffers[N_RANKER_TENSORS];
    Ranker ranker;
    PyObject *classes, *start_name, *end_name, *tag_name;
} RankerObject;

/* The tensors have passed read_keyword_weights. */
static int configure(RankerObject *self, PyObject *args) {
    PyObject *buffers, *classes;
    Py_buffer *b = self->buffers;
    if (!PyArg_ParseTuple(args, "O!O!", &PyTuple_Type, &buffers, &PyDict_Type, &classes)) return -1;
    if (PyTuple_GET_SIZE(buffers) != N_RANKER_TENSORS) return refuse("wrong number of buffers");
    for (int i = 0; i < N_RANKER_TENSORS; i++)
        if (PyObject_GetBuffer(PyTuple_GET_ITEM(buffers, i), b + i, PyBUF_SIMPLE)) return -1;
    self->ranker = (Ranker){
        b[RANKER_FOLDS].buf, {b[RANKER_KEYS].buf, b[RANKER_WORDS].buf, b[RANKER_KEYS].len / 4},
        b[RANKER_TERMS].buf, 8 * (uint64_t)b[RANKER_TERMS].len, b[RANKER_WEIGHTS].buf};
    const int is_made = (self->classes = PyDict_Copy(classes)) &&
                        (self->start_name = PyUnicode_InternFromString("start")) &&
                        (self->end_name = PyUnicode_InternFromString("end")) &&
                        (self->tag_name = PyUnicode_InternFromString("tag"));
    return is_made ? 0 : -1;
}

static PyObject *ranker_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    RankerObject *self = (RankerObject *)type->tp_alloc(type, 0);
    if (self && configure(self, args)) Py_CLEAR(self);
    return (PyObject *)self;
}

static void ranker_dealloc(RankerObject *self) {
    for (int i = 0; i < N_RANKER_TENSORS; i++) PyBuffer_Release(self->buffers + i);
    Py_XDECREF(self->classes);
    Py_XDECREF(self->start_name);
    Py_XDECREF(self->end_name);
    Py_XDECREF(self->tag_name);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *rarities(RankerObject *self, PyObject *given) {
    PyObject *words = PySequence_Tuple(given);
    PyObject *result = words ? PyBytes_FromStringAndSize(NULL, PyTuple_GET_SIZE(words)) : NULL;
    for (Py_ssize_t i = 0; result && i < PyTuple_GET_SIZE(words); i++) {
        PyObject *word = PyTuple_GET_ITEM(words, i);
        Py_UCS4 *points = check_text(word) ? NULL : PyUnicode_AsUCS4Copy(word);
        if (!points) Py_CLEAR(result);
        else PyBytes_AS_STRING(result)[i] = (char)rarity_of(&self->ranker, (Text){points, PyUnicode_GET_LENGTH(word)});
        PyMem_Free(points);
    }
    Py_XDECREF(words);
    return result;
}

static Py_ssize_t offset_of(PyObject *token, PyObject *name) {
    PyObject *number = PyObject_GetAttr(token, name);
    const Py_ssize_t offset = number ? PyLong_AsSsize_t(number) : -1;
    Py_XDECREF(number);
    return offset;
}

static int take_tokens(const RankerObject *self, PyObject *tokens, Index length, RankedWord *words) {
    for (Py_ssize_t i = 0, at = 0; i < PyTuple_GET_SIZE(tokens); i++) {
        PyObject *token = PyTuple_GET_ITEM(tokens, i);
        const Py_ssize_t start = offset_of(token, self->start_name);
        const Py_ssize_t end = start < at ? -1 : offset_of(token, self->end_name);
        if (end <= start || end > length) return refuse("the tokens do not fit the text");
        PyObject *tag = PyObject_GetAttr(token, self->tag_name);
        if (!tag) return -1;
        PyObject *word_class = PyDict_GetItem(self->classes, tag);
        Py_DECREF(tag);
        words[i] = (RankedWord){{(int32_t)start, (int32_t)(at = end)},
                                .word_class = word_class ? (uint8_t)PyLong_AsLong(word_class) : 0};
    }
    return 0;
}

static PyObject *list_phrases(const ScoredPhrase *found, Index n) {
    PyObject *list = PyList_New(n);
    for (Index i = 0; list && i < n; i++) {
        PyObject *item = Py_BuildValue("iii", found[i].span.start, found[i].span.end, found[i].score);
        if (item) PyList_SET_ITEM(list, i, item);
        else Py_CLEAR(list);
    }
    return list;
}

static PyObject *rank(RankerObject *self, PyObject *args) {
    PyObject *string, *given, *result = NULL;
    Span title;
    const char *keys, *values;
    Py_ssize_t n_key_bytes, n_values, n_wanted;
    if (!PyArg_ParseTuple(args, "OO(ii)(y#y#)n", &string, &given, &title.start, &title.end, &keys,
                          &n_key_bytes, &values, &n_values, &n_wanted) || check_text(string))
        return NULL;
    if (n_key_bytes != 4 * n_values || n_wanted < 0) return refuse("bad arguments"), NULL;
    PyObject *tokens = PySequence_Tuple(given);
    if (!tokens) return NULL;
    const Index n_words = PyTuple_GET_SIZE(tokens);
    Py_UCS4 *points = PyUnicode_AsUCS4Copy(string);
    const Text text = {points, PyUnicode_GET_LENGTH(string)};
    RankedWord *words = PyMem_New(RankedWord, n_words);
    if (!points || !words) PyErr_NoMemory();
    else if (!take_tokens(self, tokens, text.length, words)) {
        const WordTable own = {(const uint32_t *)keys, (const uint8_t *)values, n_values};
        Index n_found;
        PyThreadState *state = text.length >= LONG_TEXT ? PyEval_SaveThread() : NULL;
        ScoredPhrase *found = rank_phrases(&self->ranker, text, words, n_words, title, own, &n_found);
        if (state) PyEval_RestoreThread(state);
        result = found ? list_phrases(found, LESSER(n_found, n_wanted)) : PyErr_NoMemory();
        free(found);
    }
    PyMem_Free(points);
    PyMem_Free(words);
    Py_DECREF(tokens);
    return result;
}

static PyMethodDef methods[] = {
    {"rarities", (PyCFunction)rarities, METH_O, NULL},
    {"rank", (PyCFunction)rank, METH_VARARGS, NULL},
    {0},
};

PyTypeObject ranker_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cijie.native._core.CompiledRanker",
    .tp_basicsize = sizeof(RankerObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = ranker_new,
    .tp_dealloc = (destructor)ranker_dealloc,
    .tp_methods = methods,
};
