/* Stored: a model's two files, as the core reads and checks them. Its buffer holds the tensors. */

#include "binding.h"

static PyObject *tuple_of(const int *numbers, int n) {
    PyObject *list = PyList_New(n);
    for (int i = 0; list && i < n; i++) list = with_item(list, i, PyLong_FromLong(numbers[i]));
    if (list) Py_SETREF(list, PyList_AsTuple(list));
    return list;
}

int refuse_model(const StoredObject *self, Fault fault) {
    if (!fault.status) return 0;
    if (PyErr_Occurred()) return -1;
    if (fault.status == CIJIE_NO_MEMORY) return PyErr_NoMemory(), -1;
    PyObject *type = imported("cijie.errors", "ModelError");
    if (type && fault.status == CIJIE_NEWER_MODEL)
        PyErr_Format(type, "the model in %S has format version %lld, and this cijie reads up to version %d: upgrade cijie",
                     self->folder, (long long)whole_number(member_of(self->stored.config, "format_version")),
                     FORMAT_VERSION);
    else if (type)
        PyErr_Format(type, "the model in %S %s: %s", self->folder,
                     fault.status == CIJIE_DAMAGED_MODEL ? "is damaged" : "cannot be used", fault.cause);
    Py_XDECREF(type);
    return -1;
}

static int read_from_file(void *file, void *into, size_t n) {
    PyObject *view = PyMemoryView_FromMemory(into, (Py_ssize_t)n, PyBUF_WRITE);
    PyObject *n_read = view ? PyObject_CallMethod(file, "readinto", "N", view) : NULL;
    const int is_whole = n_read && PyLong_AsSize_t(n_read) == n;
    Py_XDECREF(n_read);
    return is_whole ? 0 : -1;
}

static PyObject *stored_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    PyObject *folder, *file = NULL;
    const char *config;
    Py_ssize_t n_config_bytes;
    unsigned long long size;
    if (!PyArg_ParseTuple(args, "Oy#|(OK)", &folder, &config, &n_config_bytes, &file, &size)) return NULL;
    StoredObject *self = (StoredObject *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->folder = Py_NewRef(folder);
    if (refuse_model(self, read_config(&self->stored, (cijie_bytes){config, (size_t)n_config_bytes})) ||
        (file && refuse_model(self, read_tensors(&self->stored, (Source){size, read_from_file, file}))))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void stored_dealloc(StoredObject *self) {
    free_stored(&self->stored);
    Py_XDECREF(self->folder);
    Py_TYPE(self)->tp_free(self);
}

static int stored_buffer(PyObject *self, Py_buffer *view, int flags) {
    const Stored *stored = &((StoredObject *)self)->stored;
    return PyBuffer_FillInfo(view, self, stored->block, (Py_ssize_t)stored->block_bytes, 0, flags);
}

static PyObject *stored_layout(StoredObject *self, PyObject *Py_UNUSED(ignored)) {
    PyObject *list = PyList_New(self->stored.n_tensors);
    for (Index i = 0; list && i < self->stored.n_tensors; i++) {
        const Tensor *t = self->stored.tensors + i;
        int shape[MAX_AXES];
        for (int axis = 0; axis < t->n_axes; axis++) shape[axis] = (int)t->shape[axis];
        const Index start = (char *)t->data - self->stored.block;
        list = with_item(list, i, Py_BuildValue("ssNnn", t->name, t->type, tuple_of(shape, t->n_axes), start,
                                                start + (Index)t->n_bytes));
    }
    return list;
}

static PyObject *stored_finer(StoredObject *self, PyObject *args) {
    int criterion, finer[MAX_CRITERIA];
    if (!PyArg_ParseTuple(args, "i", &criterion)) return NULL;
    return tuple_of(finer, choose_finer(&self->stored, criterion, finer));
}

static PyMethodDef methods[] = {
    {"layout", (PyCFunction)stored_layout, METH_NOARGS, NULL},
    {"finer", (PyCFunction)stored_finer, METH_VARARGS, NULL},
    {0},
};

static PyBufferProcs as_buffer = {.bf_getbuffer = stored_buffer};

PyTypeObject stored_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cijie.native._core.Stored",
    .tp_basicsize = sizeof(StoredObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = stored_new,
    .tp_dealloc = (destructor)stored_dealloc,
    .tp_as_buffer = &as_buffer,
    .tp_methods = methods,
};
