/* CompiledRecognizer: an entity model of a Stored, on one processor path. Twin: tests/reference/recognizer.py. */

#include "binding.h"
#include "recognizer.h"

typedef struct {
    PyObject_HEAD
    PyObject *stored, *types;
    Recognizer recognizer;
} RecognizerObject;

static PyObject *recognizer_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    StoredObject *stored;
    const char *instructions;
    PyObject *types;
    if (!PyArg_ParseTuple(args, "O!sO!", &stored_type, &stored, &instructions, &PyTuple_Type, &types)) return NULL;
    const Path *path = find_path(instructions);
    RecognizerObject *self = path ? (RecognizerObject *)type->tp_alloc(type, 0) : NULL;
    if (!self) return NULL;
    self->stored = Py_NewRef(stored);
    self->types = Py_NewRef(types);
    if (refuse_model(stored, prepare_recognizer(&self->recognizer, &stored->stored, path))) Py_CLEAR(self);
    return (PyObject *)self;
}

static void recognizer_dealloc(RecognizerObject *self) {
    free_recognizer(&self->recognizer);
    Py_XDECREF(self->stored);
    Py_XDECREF(self->types);
    Py_TYPE(self)->tp_free(self);
}

static int find_step(Cut *cut, void *self) { return find_entities(&((RecognizerObject *)self)->recognizer, cut); }

static PyObject *name_type(const Cut *cut, Index i, void *self) {
    return Py_XNewRef(PyTuple_GetItem(((RecognizerObject *)self)->types, ((const Entity *)cut->result)[i].type));
}

static PyObject *read_found(const Cut *cut, PyObject *string, void *self) {
    return read_entities(cut, string, name_type, self);
}

static PyObject *find(RecognizerObject *self, PyObject *args) {
    PyObject *cutter, *texts;
    int needs_scores;
    if (!PyArg_ParseTuple(args, "OOp", &cutter, &texts, &needs_scores)) return NULL;
    const Model *model = needs_scores ? NULL : &self->recognizer.blank;
    return run_job_on_all(cutter, texts, &(Job){.step = find_step, .read = read_found, .context = self, .model = model});
}

static PyMethodDef methods[] = {{"find", (PyCFunction)find, METH_VARARGS, NULL}, {0}};

PyTypeObject recognizer_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cijie.native._core.CompiledRecognizer",
    .tp_basicsize = sizeof(RecognizerObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = recognizer_new,
    .tp_dealloc = (destructor)recognizer_dealloc,
    .tp_methods = methods,
};
