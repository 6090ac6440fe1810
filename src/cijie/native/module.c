#include "binding.h"

#include "keywords.h"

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

int start_cut_of(Cut *cut, PyObject *string) {
    *cut = (Cut){0};
    if (check_text(string)) return -1;
    if (!start_cut(cut, PyUnicode_DATA(string), PyUnicode_KIND(string), PyUnicode_GET_LENGTH(string))) return 0;
    return PyErr_NoMemory(), -1;
}

const Path *find_path(const char *name) {
    const Path *paths[MAX_PATHS];
    for (int i = usable_paths(paths); i--;)
        if (!strcmp(paths[i]->name, name)) return paths[i];
    return refuse("this processor lacks those instructions"), NULL;
}

PyObject *imported(const char *module_name, const char *name) {
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *value = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return value;
}

#define C(name) {#name, name}
static const struct {
    const char *name;
    int value;
} constants[] = {
    C(CUT), C(JOIN), C(SCORE_SCALE), C(MAX_SCORE), C(RULES_VERSION), C(TERMS_VERSION),
    C(HARD), C(FIRM), C(SOFT), C(MAX_ENTRY_CHARACTERS),
    C(SPACE), C(LETTERS), C(ONE_LETTER), C(DIGITS), C(FOUR_DIGITS), C(FORMAT_VERSION), C(MAX_CRITERIA),
    C(SPACE_ID), C(UNKNOWN_ID), C(ACTIVATION_SCALE), C(WEIGHT_SCALE), C(MAX_ACTIVATION), C(MAX_WIDTH),
    C(MAX_LAYERS), C(MAX_WORD_UNITS), C(KEY_BYTES), C(BIGRAM_WIDTH), C(N_STANDINGS), C(HAS_LONGER),
    C(SECOND_BANK), C(N_LENGTHS), C(N_ROLES), C(BANK_ROWS),
    C(TAGGER_MAX_WIDTH), C(TAGGER_MAX_LAYERS), C(TAGGER_POINTS), C(TAGGER_SYMBOL), C(TAGGER_LENGTHS),
    C(TAGGER_PLACES), C(PHRASE_FEATURES), C(PHRASE_BUCKETS), C(RARITY_SCALE), C(STOP_RARITY),
    C(WORD_WEIGHT_SCALE), C(TERM_PROBES),
    C(ENTITY_MAX_WIDTH), C(ENTITY_MAX_LAYERS), C(ENTITY_MAX_DILATION), C(ENTITY_MAX_WORD), C(ENTITY_MAX_TRAITS),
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

static int fill(PyObject *module) {
    PyTypeObject *const types[] = {&cutter_type, &dictionary_type, &net_type, &ranker_type,
                                   &recognizer_type, &stored_type, &tagger_type};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (PyModule_AddType(module, types[i])) return -1;
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value)) return -1;
    return PyModule_AddStringMacro(module, FORMAT) || PyModule_AddStringMacro(module, UNICODE_VERSION) ||
           PyModule_AddStringMacro(module, ENGLISH_FUNCTION_WORDS) ||
           PyModule_AddStringMacro(module, LINK_DOMAINS) ||
           PyModule_AddFunctions(module, term_functions) || PyModule_AddFunctions(module, unit_functions) ||
           PyModule_AddFunctions(module, tag_functions) || PyModule_AddFunctions(module, writing_functions) ||
           add_instructions(module) || prepare_results() || prepare_entries() || prepare_terms();
}

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_core", .m_size = -1};

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && fill(module)) Py_CLEAR(module);
#ifdef Py_GIL_DISABLED
    if (module) PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    return module;
}
