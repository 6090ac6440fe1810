/* CompiledNet: a window net over the buffers of its tensors. */

#include "binding.h"

static PyObject *net_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    PyObject *buffers;
    int n_ids, n_taps;
    const char *instructions;
    if (!PyArg_ParseTuple(args, "O!iis", &PyTuple_Type, &buffers, &n_ids, &n_taps, &instructions))
        return NULL;
    NetObject *self = (NetObject *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    Tensor tensors[N_TENSORS];
    int status = PyTuple_GET_SIZE(buffers) == N_TENSORS ? 0 : refuse("wrong number of buffers");
    for (int i = 0; i < N_TENSORS && !status; i++) {
        status = PyObject_GetBuffer(PyTuple_GET_ITEM(buffers, i), self->buffers + i, PyBUF_SIMPLE);
        tensors[i] = (Tensor){self->buffers[i].buf, self->buffers[i].len};
    }
    const char *fault = status ? NULL : prepare_model(&self->model, tensors, n_ids, n_taps, instructions);
    if (status || (fault && refuse(fault))) Py_CLEAR(self);
    return (PyObject *)self;
}

static void net_dealloc(NetObject *self) {
    for (int i = 0; i < N_TENSORS; i++) PyBuffer_Release(self->buffers + i);
    free_model(&self->model);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *score_text(NetObject *self, PyObject *string, PyObject *criterion) {
    const Py_ssize_t index = PyLong_AsSsize_t(criterion);
    if (index < 0 || index >= self->model.n_criteria) return refuse("no such criterion"), NULL;
    if (check_text(string)) return NULL;
    const Plan plan = {.model = &self->model, .criterion = (int)index};
    const Py_ssize_t length = PyUnicode_GET_LENGTH(string);
    Cut cut;
    int status = start_cut(&cut, PyUnicode_DATA(string), PyUnicode_KIND(string), length);
    PyThreadState *state = length >= LONG_TEXT ? PyEval_SaveThread() : NULL;
    if (!status) status = score_cut(&plan, &cut);
    if (state) PyEval_RestoreThread(state);
    PyObject *gaps = status ? PyErr_NoMemory() : read_gaps(&cut, string, NULL);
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
