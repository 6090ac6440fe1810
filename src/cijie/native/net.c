/* CompiledNet: a window net of a Stored, on one processor path. */

#include "binding.h"

static PyObject *net_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    StoredObject *stored;
    const char *instructions;
    if (!PyArg_ParseTuple(args, "O!s", &stored_type, &stored, &instructions)) return NULL;
    const Path *path = find_path(instructions);
    NetObject *self = path ? (NetObject *)type->tp_alloc(type, 0) : NULL;
    if (!self) return NULL;
    self->stored = Py_NewRef(stored);
    if (refuse_model(stored, prepare_model(&self->model, &stored->stored, path))) Py_CLEAR(self);
    return (PyObject *)self;
}

static void net_dealloc(NetObject *self) {
    Py_XDECREF(self->stored);
    free_model(&self->model);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *score_text(NetObject *self, PyObject *string, PyObject *criterion) {
    const Py_ssize_t index = PyLong_AsSsize_t(criterion);
    if (index < 0 || index >= self->model.n_criteria) return refuse("no such criterion"), NULL;
    const Plan plan = {.model = &self->model, .criterion = (int)index};
    Cut cut;
    PyObject *gaps = NULL;
    if (!start_cut_of(&cut, string)) {
        PyThreadState *state = cut.text.length >= LONG_TEXT ? PyEval_SaveThread() : NULL;
        const int status = score_cut(&plan, &cut);
        if (state) PyEval_RestoreThread(state);
        gaps = status ? PyErr_NoMemory() : read_gaps(&cut, string, NULL);
    }
    free_cut(&cut);
    return gaps;
}

static PyObject *net_score(NetObject *self, PyObject *const *args, Py_ssize_t n_args) {
    return check_count(n_args, 2) ? NULL : score_text(self, args[0], args[1]);
}

static PyObject *net_score_batch(NetObject *self, PyObject *const *args, Py_ssize_t n_args) {
    PyObject *results = check_count(n_args, 2) ? NULL : PySequence_List(args[0]);
    for (Py_ssize_t i = 0; results && i < PyList_GET_SIZE(results); i++) {
        PyObject *gaps = score_text(self, PyList_GET_ITEM(results, i), args[1]);
        if (!gaps || PyList_SetItem(results, i, gaps)) Py_CLEAR(results);
    }
    return results;
}

static PyMethodDef methods[] = {
    FAST_CALL("score", net_score), FAST_CALL("score_batch", net_score_batch), {0}};

PyTypeObject net_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cijie.native._core.CompiledNet",
    .tp_basicsize = sizeof(NetObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = net_new,
    .tp_dealloc = (destructor)net_dealloc,
    .tp_methods = methods,
};
