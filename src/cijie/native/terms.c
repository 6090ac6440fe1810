/* `terms`, `locate_terms` and `find_atoms`. Twin: tests/reference/terms.py. */

#include "binding.h"

#include "terms.h"

static PyObject *term_type, *atom_type;

int prepare_terms(void) {
    return (term_type = imported("cijie.text.tokens", "Term")) && (atom_type = imported("cijie.text.tokens", "Atom")) ? 0 : -1;
}

INLINE PyObject *make_text(const Cut *cut, PyObject *string, const Term *term) {
    const uint32_t *points = term->points;
    const int32_t start = term->source.start;
    if (term->length == 1 && points[0] == cut->written[start])
        return substring(cut, string, (Span){start, start + 1});
    if (term->length != 2 || points[0] <= 0xFF || (points[0] | points[1]) > 0xFFFF)
        return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, points, term->length);
    PyObject *pair = PyUnicode_New(2, 0xFFFF);
    for (int i = 0; pair && i < 2; i++) PyUnicode_2BYTE_DATA(pair)[i] = (Py_UCS2)points[i];
    return pair;
}

static PyObject *read_texts(const Cut *cut, PyObject *string, void *Py_UNUSED(context)) {
    const Term *terms = cut->result;
    PyObject *list = PyList_New(cut->n_results), *text = NULL;
    for (Index i = 0; list && i < cut->n_results; i++) {
        const int repeats = i && terms[i].points == terms[i - 1].points && terms[i].length == terms[i - 1].length;
        text = repeats ? Py_NewRef(text) : make_text(cut, string, terms + i);
        list = with_item(list, i, text);
    }
    return list;
}

/* A Term is a named tuple, filled directly: its own __new__ would take far longer than the cut. */
static PyObject *read_terms(const Cut *cut, PyObject *string, void *context) {
    const Term *terms = cut->result;
    /* Each offset and position is made once. No position is past the text's length. */
    PyObject *numbers = PyTuple_New(cut->text.length + 1);
    for (Index i = 0; numbers && i <= cut->text.length; i++)
        if (!(PySequence_Fast_ITEMS(numbers)[i] = PyLong_FromSsize_t(i))) Py_CLEAR(numbers);
    PyObject *list = numbers ? read_texts(cut, string, context) : NULL;
    for (Index i = 0; list && i < cut->n_results; i++) {
        /* Strings and numbers form no cycles, so the collector is never told of a term. */
        PyTupleObject *term = PyObject_GC_NewVar(PyTupleObject, (PyTypeObject *)term_type, 4);
        if (!term) return Py_DECREF(numbers), Py_DECREF(list), NULL;
#if PY_VERSION_HEX >= 0x030E0000
        term->ob_hash = -1;
#endif
        term->ob_item[0] = PyList_GET_ITEM(list, i);
        PyTuple_SET_ITEM(term, 1, Py_NewRef(PyTuple_GET_ITEM(numbers, terms[i].source.start)));
        PyTuple_SET_ITEM(term, 2, Py_NewRef(PyTuple_GET_ITEM(numbers, terms[i].source.end)));
        PyTuple_SET_ITEM(term, 3, Py_NewRef(PyTuple_GET_ITEM(numbers, terms[i].position)));
        PyList_SET_ITEM(list, i, (PyObject *)term);
    }
    Py_XDECREF(numbers);
    return list;
}

static PyObject *read_atoms(const Cut *cut, PyObject *string) {
    const Term *terms = cut->result;
    PyObject *texts = read_texts(cut, string, NULL);
    PyObject *list = texts ? PyList_New(cut->n_results ? terms[cut->n_results - 1].position + 1 : 0) : NULL;
    for (Index i = 0, end = 1; list && i < cut->n_results; i = end++) {
        while (end < cut->n_results && terms[end].position == terms[i].position) end++;
        list = with_item(list, terms[i].position,
                         PyObject_CallFunction(atom_type, "OiiON", PyList_GET_ITEM(texts, i), terms[i].source.start,
                                               terms[i].source.end, terms[i].kind == CIJIE_IDEOGRAPH ? Py_True : Py_False,
                                               PyList_GetSlice(texts, i + 1, end)));
    }
    Py_XDECREF(texts);
    return list;
}

/* From the arguments `fold_script` and, if it is there, `version`. */
static int take_folding(PyObject *const *args, Py_ssize_t n_args, int n_before, Folding *folding) {
    folding->version = TERMS_VERSION;
    if (n_args == n_before + 2 ? !PyArg_Parse(args[n_before + 1], "i", &folding->version)
                               : check_count(n_args, n_before + 1))
        return -1;
    if (folding->version < 1 || folding->version > TERMS_VERSION) return refuse("no such version");
    return (folding->folds_script = PyObject_IsTrue(args[n_before])) < 0 ? -1 : 0;
}

static PyObject *terms(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t n_args) {
    Folding folding;
    if (take_folding(args, n_args, 2, &folding)) return NULL;
    return run_job(args[0], args[1], &(Job){1, find_terms, read_texts, &folding});
}

static PyObject *locate_terms(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t n_args) {
    Folding folding;
    if (take_folding(args, n_args, 2, &folding)) return NULL;
    return run_job(args[0], args[1], &(Job){1, find_terms, read_terms, &folding});
}

static PyObject *atoms(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t n_args) {
    Folding folding;
    Cut cut;
    if (take_folding(args, n_args, 1, &folding)) return NULL;
    PyObject *list = start_cut_of(&cut, args[0])  ? NULL
                     : find_atoms(&cut, &folding) ? PyErr_NoMemory()
                                                  : read_atoms(&cut, args[0]);
    free_cut(&cut);
    return list;
}

PyMethodDef term_functions[] = {
    FAST_CALL("terms", terms), FAST_CALL("locate_terms", locate_terms), FAST_CALL("find_atoms", atoms), {0}};
