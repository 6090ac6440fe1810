/* `terms` and `locate_terms`. Twin: text/terms.py. */

#include "binding.h"

#include "terms.h"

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
        if (text) PyList_SET_ITEM(list, i, text);
        else Py_CLEAR(list);
    }
    return list;
}

/* A Term is a named tuple, made as `tuple.__new__` would: its own __new__ takes far longer. */
static PyObject *make_term(PyTypeObject *type, PyObject *text, const Term *found) {
    PyObject *args = Py_BuildValue("((Oiii))", text, found->source.start, found->source.end, found->position);
    PyObject *term = args ? PyTuple_Type.tp_new(type, args, NULL) : NULL;
    Py_XDECREF(args);
    /* Strings and numbers form no cycles. */
    if (term) PyObject_GC_UnTrack(term);
    return term;
}

static PyObject *read_terms(const Cut *cut, PyObject *string, void *context) {
    PyObject *type = imported("cijie.text.tokens", "Term");
    PyObject *list = type ? read_texts(cut, string, context) : NULL;
    for (Index i = 0; list && i < cut->n_results; i++) {
        PyObject *term = make_term((PyTypeObject *)type, PyList_GET_ITEM(list, i), (Term *)cut->result + i);
        if (!term || PyList_SetItem(list, i, term)) Py_CLEAR(list);
    }
    Py_XDECREF(type);
    return list;
}

static PyObject *run(PyObject *const *args, Py_ssize_t n_args, Job job) {
    Folding folding = {.version = TERMS_VERSION};
    if (n_args == 4 ? !PyArg_Parse(args[3], "i", &folding.version) : check_count(n_args, 3)) return NULL;
    if (folding.version < 1 || folding.version > TERMS_VERSION) return refuse("no such version"), NULL;
    if ((folding.folds_script = PyObject_IsTrue(args[2])) < 0) return NULL;
    job.context = &folding;
    return run_job(args[0], args[1], &job);
}

PyObject *terms(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t n_args) {
    return run(args, n_args, (Job){.is_search = 1, .step = find_terms, .read = read_texts});
}

PyObject *locate_terms(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t n_args) {
    return run(args, n_args, (Job){.is_search = 1, .step = find_terms, .read = read_terms});
}
