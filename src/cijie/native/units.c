/* Units and the tables of characters, for the Python that trains models or runs BERT. */

#include "binding.h"

static PyObject *read_units(Cut *cut) {
    /* No model is here to give ids. Never written, this takes no memory. */
    static uint16_t no_ids[N_POINTS];
    const size_t n_bytes = (size_t)cut->text.length * sizeof(uint32_t);
    uint32_t *symbols = malloc(n_bytes + units_bytes(cut->text.length));
    if (!symbols) return PyErr_NoMemory();
    const Units units = find_units(cut->text, no_ids, (char *)symbols + n_bytes, cut->gaps);
    for (Index i = 0; i < units.n; i++)
        symbols[i] = symbol_of(cut->text.points[units.offsets[i]], units.offsets[i + 1] - units.offsets[i]);
    PyObject *result = Py_BuildValue("y#y#y#N", symbols, 4 * units.n, units.offsets, 4 * (units.n + 1),
                                     units.signs, 4 * units.n_signs, read_gaps(cut, NULL, NULL));
    free(symbols);
    return result;
}

static PyObject *units(PyObject *Py_UNUSED(module), PyObject *string) {
    Cut cut;
    PyObject *result = start_cut_of(&cut, string) ? NULL : read_units(&cut);
    free_cut(&cut);
    return result;
}

static PyObject *character_tables(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(ignored)) {
    uint8_t *letters = malloc(2 * N_POINTS);
    if (!letters) return PyErr_NoMemory();
    for (uint32_t point = 0; point < N_POINTS; point++)
        letters[point] = kind_of(point), letters[N_POINTS + point] = family_of(point);
    PyObject *result = Py_BuildValue("y#y#", letters, (Index)N_POINTS, letters + N_POINTS, (Index)N_POINTS);
    free(letters);
    return result;
}

static PyObject *without_radicals(PyObject *Py_UNUSED(module), PyObject *string) {
    Cut cut;
    PyObject *result = start_cut_of(&cut, string)
                           ? NULL
                           : PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, cut.text.points, cut.text.length);
    free_cut(&cut);
    return result;
}

PyMethodDef unit_functions[] = {
    {"find_units", units, METH_O, NULL},
    {"character_tables", character_tables, METH_NOARGS, NULL},
    {"read_radicals", without_radicals, METH_O, NULL},
    {0},
};
