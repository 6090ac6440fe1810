/* CompiledRanker: a keyword model of a Stored. Twin: tests/reference/keywords.py. */

#include "binding.h"

#include "keywords.h"

typedef struct {
    PyObject_HEAD
    Ranker ranker;
    PyObject *stored, *classes, *start_name, *end_name, *tag_name;
} RankerObject;

static int configure(RankerObject *self, PyObject *args) {
    StoredObject *stored;
    PyObject *classes;
    if (!PyArg_ParseTuple(args, "O!O!", &stored_type, &stored, &PyDict_Type, &classes)) return -1;
    self->stored = Py_NewRef(stored);
    if (refuse_model(stored, prepare_ranker(&self->ranker, &stored->stored))) return -1;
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
    free_ranker(&self->ranker);
    Py_XDECREF(self->stored);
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

static PyObject *folds(RankerObject *self, PyObject *Py_UNUSED(ignored)) {
    return PyUnicode_FromKindAndData(PyUnicode_2BYTE_KIND, self->ranker.folds, 0x10000);
}

static PyObject *list_phrases(const ScoredPhrase *found, Index n, int is_ranked) {
    PyObject *list = PyList_New(n);
    for (const ScoredPhrase *p = found; list && p < found + n; p++)
        list = with_item(list, p - found,
                         is_ranked ? Py_BuildValue("iii", p->span.start, p->span.end, p->score)
                                   : Py_BuildValue("iiy#ii", p->span.start, p->span.end, p->buckets,
                                                   (Py_ssize_t)PHRASE_FEATURES, p->first_row, p->last_row));
    return list;
}

static PyObject *find_phrases(RankerObject *self, PyObject *args, int is_ranked) {
    PyObject *string, *given, *result = NULL;
    Span title;
    const char *keys, *values;
    Py_ssize_t n_key_bytes, n_values, n_wanted = PY_SSIZE_T_MAX;
    if (!PyArg_ParseTuple(args, "OO(ii)(y#y#)|n", &string, &given, &title.start, &title.end, &keys,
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
        ScoredPhrase *found = score_phrases(&self->ranker, text, words, n_words, title, own, &n_found);
        if (found && is_ranked) sort_phrases(found, n_found);
        if (state) PyEval_RestoreThread(state);
        result = found ? list_phrases(found, LESSER(n_found, n_wanted), is_ranked) : PyErr_NoMemory();
        free(found);
    }
    PyMem_Free(points);
    PyMem_Free(words);
    Py_DECREF(tokens);
    return result;
}

static PyObject *rank(RankerObject *self, PyObject *args) { return find_phrases(self, args, 1); }
static PyObject *candidates(RankerObject *self, PyObject *args) { return find_phrases(self, args, 0); }

static PyMethodDef methods[] = {
    {"candidates", (PyCFunction)candidates, METH_VARARGS, NULL},
    {"folds", (PyCFunction)folds, METH_NOARGS, NULL},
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
