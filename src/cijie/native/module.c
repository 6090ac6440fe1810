#include "binding.h"

#include "rules.h"

int refuse(const char *message) {
    PyErr_SetString(PyExc_ValueError, message);
    return -1;
}

int check_count(Py_ssize_t n_args, int n_wanted) {
    if (n_args == n_wanted) return 0;
    PyErr_Format(PyExc_TypeError, "expected %d arguments", n_wanted);
    return -1;
}

int check_text(PyObject *string) {
    if (!PyUnicode_Check(string)) {
        PyObject *name = PyType_GetName(Py_TYPE(string));
        if (name) PyErr_Format(PyExc_TypeError, "expected a str, not %U", name);
        Py_XDECREF(name);
        return -1;
    }
#if PY_VERSION_HEX < 0x030C0000
    if (PyUnicode_READY(string)) return -1;
#endif
    return PyUnicode_GET_LENGTH(string) > INT32_MAX ? refuse("the text is too long") : 0;
}

PyObject *imported(const char *module_name, const char *name) {
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *value = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return value;
}

static PyTypeObject *const types[] = {
    &cutter_type,
    &dictionary_type,
    &net_type,
    &ranker_type,
    &tagger_type,
};

static PyMethodDef functions[] = {
    FAST_CALL("terms", terms),
    FAST_CALL("locate_terms", locate_terms),
    {0},
};

static int add_instructions(PyObject *module) {
    const Path *paths[MAX_PATHS];
    const int n_paths = usable_paths(paths);
    PyObject *names = PyTuple_New(n_paths);
    for (int i = 0; names && i < n_paths; i++) {
        PyObject *name = PyUnicode_FromString(paths[i]->name);
        if (name) PyTuple_SET_ITEM(names, i, name);
        else Py_CLEAR(names);
    }
    int status = PyModule_AddObjectRef(module, "INSTRUCTIONS", names);
    Py_XDECREF(names);
    return status;
}

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_core", .m_size = -1, .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void) {
    prepare_rules();
    PyObject *module = prepare_results() || prepare_entries() ? NULL : PyModule_Create(&definition);
    for (size_t i = 0; module && i < sizeof types / sizeof *types; i++)
        if (PyModule_AddType(module, types[i])) Py_CLEAR(module);
    if (module && add_instructions(module)) Py_CLEAR(module);
#ifdef Py_GIL_DISABLED
    if (module) PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    return module;
}
