/* CompiledTagger: a tagger of a Stored, on one processor path. Twin: tests/reference/tagger.py. */

#include "binding.h"

static PyObject *tagger_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    StoredObject *stored;
    const char *instructions;
    if (!PyArg_ParseTuple(args, "O!s", &stored_type, &stored, &instructions)) return NULL;
    const Path *path = find_path(instructions);
    TaggerObject *self = path ? (TaggerObject *)type->tp_alloc(type, 0) : NULL;
    if (!self) return NULL;
    self->stored = Py_NewRef(stored);
    if (refuse_model(stored, prepare_tagger(&self->tagger, &stored->stored, path))) Py_CLEAR(self);
    return (PyObject *)self;
}

static void tagger_dealloc(TaggerObject *self) {
    free_tagger(&self->tagger);
    Py_XDECREF(self->stored);
    Py_TYPE(self)->tp_free(self);
}

static int check_tagset(const TaggerObject *self, int tagset) {
    return tagset < 0 || tagset >= self->tagger.n_tagsets ? refuse("no such tag set") : 0;
}

/* Lay the words end to end in `cut`, as its text and its words. */
static int take_words(PyObject *words, Cut *cut) {
    PyObject *nothing = PyUnicode_New(0, 0), *text = nothing ? PyUnicode_Join(nothing, words) : NULL;
    int status = text ? start_cut_of(cut, text) : -1;
    for (Py_ssize_t i = 0, at = 0; !status && i < PyTuple_GET_SIZE(words); i++) {
        const Py_ssize_t length = PyUnicode_GET_LENGTH(PyTuple_GET_ITEM(words, i));
        if (!length) status = refuse("a word is empty");
        else cut->words.items[cut->words.n++] = (Span){(int32_t)at, (int32_t)(at + length)};
        at += length;
    }
    Py_XDECREF(nothing);
    Py_XDECREF(text);
    return status;
}

static PyObject *tag_given_words(TaggerObject *self, PyObject *args) {
    PyObject *given, *tags = NULL;
    int tagset;
    if (!PyArg_ParseTuple(args, "Oi", &given, &tagset) || check_tagset(self, tagset)) return NULL;
    PyObject *words = PySequence_Tuple(given);
    Cut cut = {0};
    if (words && !take_words(words, &cut)) tags = PyBytes_FromStringAndSize(NULL, cut.words.n);
    if (tags && tag_words(&self->tagger, tagset, cut.text, cut.words.items, cut.words.n,
                          (uint8_t *)PyBytes_AS_STRING(tags))) {
        Py_CLEAR(tags);
        PyErr_NoMemory();
    }
    free_cut(&cut);
    Py_XDECREF(words);
    return tags;
}

typedef struct {
    const TaggerObject *owner;
    int tagset;
    PyObject *names, *convert;
} Request;

static int tag_step(Cut *cut, void *context) {
    const Request *request = context;
    if (!(cut->result = malloc((size_t)cut->words.n + 1))) return -1;
    return tag_words(&request->owner->tagger, request->tagset, cut->text, cut->words.items,
                     cut->words.n, cut->result);
}

static PyObject *name_tag(const Cut *cut, Index i, void *context) {
    const Request *request = context;
    if (cut->plan->n_layers) {
        PyObject *own = entry_tag(cut, cut->words.items[i]);
        if (own && own != Py_None) Py_SETREF(own, PyObject_CallOneArg(request->convert, own));
        if (own != Py_None) return own;
        Py_DECREF(own);
    }
    return Py_XNewRef(PyTuple_GetItem(request->names, ((const uint8_t *)cut->result)[i]));
}

static PyObject *read_tags(const Cut *cut, PyObject *string, void *request) {
    return read_tagged(cut, string, name_tag, request);
}

static PyObject *tag_texts(TaggerObject *self, PyObject *args) {
    PyObject *cutter, *texts;
    Request request = {.owner = self};
    if (!PyArg_ParseTuple(args, "OOiO!O", &cutter, &texts, &request.tagset, &PyTuple_Type,
                          &request.names, &request.convert) ||
        check_tagset(self, request.tagset))
        return NULL;
    return run_job_on_all(cutter, texts, &(Job){.step = tag_step, .read = read_tags, .context = &request});
}

static PyObject *convert(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *tagset;
    PyObject *tag;
    Py_UCS4 *points = PyArg_ParseTuple(args, "sU", &tagset, &tag) ? PyUnicode_AsUCS4Copy(tag) : NULL;
    if (!points) return NULL;
    const char *name = convert_tag(tagset, (Text){points, PyUnicode_GET_LENGTH(tag)});
    PyMem_Free(points);
    return name == ITS_OWN_TAG ? Py_NewRef(tag) : Py_BuildValue("z", name);
}

PyMethodDef tag_functions[] = {{"convert_tag", convert, METH_VARARGS, NULL}, {0}};

static PyMethodDef methods[] = {
    {"tag_words", (PyCFunction)tag_given_words, METH_VARARGS, NULL},
    {"tag_texts", (PyCFunction)tag_texts, METH_VARARGS, NULL},
    {0},
};

PyTypeObject tagger_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cijie.native._core.CompiledTagger",
    .tp_basicsize = sizeof(TaggerObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = tagger_new,
    .tp_dealloc = (destructor)tagger_dealloc,
    .tp_methods = methods,
};
