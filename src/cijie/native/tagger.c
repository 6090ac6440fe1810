/* CompiledTagger: a tagger over the buffers of its tensors. Twin: models/tagger/reference.py. */

#include "binding.h"

#include <structmember.h>

#include "tagger.h"

enum { TAGGED_TEXT, TAGGED_START, TAGGED_END, TAGGED_TAG, N_TAGGED_FIELDS };

typedef struct {
    PyObject_HEAD
    Py_buffer buffers[N_TAGGER_TENSORS];
    Tagger tagger;
    /* As with a Token, the slots of a TaggedToken are filled directly. */
    PyObject *token_type;
    Py_ssize_t offsets[N_TAGGED_FIELDS];
} TaggerObject;

static int find_slots(TaggerObject *self) {
    static const char *const names[N_TAGGED_FIELDS] = {"text", "start", "end", "tag"};
    self->token_type = imported("cijie.text.tokens", "TaggedToken");
    for (int i = 0; self->token_type && i < N_TAGGED_FIELDS; i++) {
        PyObject *slot = PyObject_GetAttrString(self->token_type, names[i]);
        if (!slot) return -1;
        if (!Py_IS_TYPE(slot, &PyMemberDescr_Type)) return refuse("TaggedToken must have slots");
        self->offsets[i] = ((PyMemberDescrObject *)slot)->d_member->offset;
        Py_DECREF(slot);
    }
    return self->token_type ? 0 : -1;
}

static int configure(TaggerObject *self, PyObject *args) {
    PyObject *buffers;
    int width;
    const char *instructions;
    if (!PyArg_ParseTuple(args, "O!is", &PyTuple_Type, &buffers, &width, &instructions)) return -1;
    if (PyTuple_GET_SIZE(buffers) != N_TAGGER_TENSORS) return refuse("wrong number of buffers");
    Tensor tensors[N_TAGGER_TENSORS];
    for (int i = 0; i < N_TAGGER_TENSORS; i++) {
        if (PyObject_GetBuffer(PyTuple_GET_ITEM(buffers, i), self->buffers + i, PyBUF_SIMPLE)) return -1;
        tensors[i] = (Tensor){self->buffers[i].buf, self->buffers[i].len};
    }
    const Path *paths[MAX_PATHS];
    for (int i = usable_paths(paths); i--;)
        if (!strcmp(paths[i]->name, instructions))
            return prepare_tagger(&self->tagger, tensors, width, paths[i]) ? PyErr_NoMemory(), -1 : 0;
    return refuse("this processor lacks those instructions");
}

static PyObject *tagger_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    TaggerObject *self = (TaggerObject *)type->tp_alloc(type, 0);
    if (self && (configure(self, args) || find_slots(self))) Py_CLEAR(self);
    return (PyObject *)self;
}

static void tagger_dealloc(TaggerObject *self) {
    for (int i = 0; i < N_TAGGER_TENSORS; i++) PyBuffer_Release(self->buffers + i);
    free_tagger(&self->tagger);
    Py_XDECREF(self->token_type);
    Py_TYPE(self)->tp_free(self);
}

static int check_tagset(const TaggerObject *self, int tagset) {
    return tagset < 0 || tagset >= self->tagger.n_tagsets ? refuse("no such tag set") : 0;
}

/* Lay the words end to end in `cut`, as its text and its words. */
static int take_words(PyObject *words, Cut *cut) {
    PyObject *nothing = PyUnicode_New(0, 0), *text = nothing ? PyUnicode_Join(nothing, words) : NULL;
    int status = text ? check_text(text) : -1;
    if (!status && start_cut(cut, PyUnicode_DATA(text), PyUnicode_KIND(text), PyUnicode_GET_LENGTH(text)))
        PyErr_NoMemory(), status = -1;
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

static PyObject *name_tag(const Request *request, const Cut *cut, Index i) {
    if (cut->plan->n_layers) {
        PyObject *own = entry_tag(cut, cut->words.items[i]);
        if (own && own != Py_None) Py_SETREF(own, PyObject_CallOneArg(request->convert, own));
        if (own != Py_None) return own;
        Py_DECREF(own);
    }
    return Py_XNewRef(PyTuple_GetItem(request->names, ((const uint8_t *)cut->result)[i]));
}

static PyObject *read_tagged(const Cut *cut, PyObject *string, void *context) {
#define FIELD(token, field) (*(PyObject **)((char *)(token) + request->owner->offsets[field]))
    const Request *request = context;
    PyObject *list = PyList_New(cut->words.n), *previous = NULL;
    for (Index i = 0; list && i < cut->words.n; i++) {
        const Span span = cut->words.items[i];
        PyObject *tag = name_tag(request, cut, i);
        /* Strings and numbers form no cycles, so the collector is never told of a token. */
        PyObject *token = tag ? PyObject_GC_New(PyObject, (PyTypeObject *)request->owner->token_type) : NULL;
        if (!token) {
            Py_XDECREF(tag);
            Py_DECREF(list);
            return NULL;
        }
        const int follows = i && cut->words.items[i - 1].end == span.start;
        FIELD(token, TAGGED_TAG) = tag;
        FIELD(token, TAGGED_TEXT) = substring(cut, string, span);
        FIELD(token, TAGGED_START) =
            follows ? Py_NewRef(FIELD(previous, TAGGED_END)) : PyLong_FromLong(span.start);
        FIELD(token, TAGGED_END) = PyLong_FromLong(span.end);
        PyList_SET_ITEM(list, i, previous = token);
        for (int field = 0; list && field < N_TAGGED_FIELDS; field++)
            if (!FIELD(token, field)) Py_CLEAR(list);
    }
    return list;
#undef FIELD
}

static PyObject *tag_texts(TaggerObject *self, PyObject *args) {
    PyObject *cutter, *texts;
    Request request = {.owner = self};
    if (!PyArg_ParseTuple(args, "OOiO!O", &cutter, &texts, &request.tagset, &PyTuple_Type,
                          &request.names, &request.convert) ||
        check_tagset(self, request.tagset))
        return NULL;
    return run_job_on_all(cutter, texts, &(Job){.step = tag_step, .read = read_tagged, .context = &request});
}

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
