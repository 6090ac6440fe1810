/* The Python objects that a finished cut becomes. */

#include "binding.h"

#include <structmember.h>

/* A token's slots are filled directly: its own __init__ would take longer than the cut. */
enum { TOKEN_TEXT, TOKEN_START, TOKEN_END, TOKEN_LAST, N_FIELDS };
typedef struct {
    PyTypeObject *type;
    Py_ssize_t offsets[N_FIELDS];
} Slots;
static Slots token_slots, tagged_slots, entity_slots;

static int find_slots(Slots *slots, const char *type_name, const char *last_name) {
    const char *const names[N_FIELDS] = {"text", "start", "end", last_name};
    PyObject *type = imported("cijie.text.tokens", type_name);
    if (!(slots->type = (PyTypeObject *)type)) return -1;
    for (int i = 0; i < N_FIELDS; i++) {
        PyObject *slot = PyObject_GetAttrString(type, names[i]);
        if (!slot) return -1;
        if (!Py_IS_TYPE(slot, &PyMemberDescr_Type)) return refuse("a token must have slots");
        slots->offsets[i] = ((PyMemberDescrObject *)slot)->d_member->offset;
        Py_DECREF(slot);
    }
    return 0;
}

int prepare_results(void) {
    return find_slots(&token_slots, "Token", "confidence") || find_slots(&tagged_slots, "TaggedToken", "tag") ||
           find_slots(&entity_slots, "Entity", "type");
}

INLINE PyObject *make_word(const Cut *cut, PyObject *string, Span span) {
    const uint32_t first = cut->written[span.start];
    const Py_ssize_t length = span.end - span.start;
#ifndef Py_GIL_DISABLED
    /* Nearly half of all words are one character long, and those strings are made only once. */
    static PyObject *singles[0x10000];
    if (length == 1 && first <= 0xFFFF) {
        if (!singles[first]) singles[first] = PyUnicode_FromOrdinal((int)first);
        return Py_XNewRef(singles[first]);
    }
#endif
    if (PyUnicode_KIND(string) != PyUnicode_2BYTE_KIND || first <= 0xFF)
        return PyUnicode_Substring(string, span.start, span.end);
    /* The first character already settles the string's width, which Substring would search for. */
    PyObject *word = PyUnicode_New(length, 0xFFFF);
    const Py_UCS2 *characters = PyUnicode_2BYTE_DATA(string) + span.start;
    if (word && length == 2) memcpy(PyUnicode_DATA(word), characters, 4);
    else if (word) memcpy(PyUnicode_DATA(word), characters, 2 * (size_t)length);
    return word;
}

PyObject *substring(const Cut *cut, PyObject *string, Span span) { return make_word(cut, string, span); }

PyObject *entry_text(const Cell *entry) {
    uint32_t points[MAX_ENTRY_CHARACTERS];
    read_entry(entry, points);
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, points, length_of(entry));
}

PyObject *entry_tag(const Cut *cut, Span word) {
    const Cell *tag = find_tag(cut->text, cut->plan->layers, cut->plan->n_layers, word);
    return tag ? entry_text(tag) : Py_NewRef(Py_None);
}

PyObject *read_gaps(const Cut *cut, PyObject *Py_UNUSED(string), void *Py_UNUSED(unused)) {
    return PyByteArray_FromStringAndSize((const char *)cut->gaps, 2 * (cut->text.length + 1));
}

PyObject *read_words(const Cut *cut, PyObject *string, void *Py_UNUSED(unused)) {
    PyObject *list = PyList_New(cut->tokens.n);
    for (Index i = 0; list && i < cut->tokens.n; i++)
        list = with_item(list, i, make_word(cut, string, cut->tokens.items[i]));
    return list;
}

INLINE PyObject *make_tokens(const Cut *cut, PyObject *string, const Slots *slots,
                             PyObject *(*make_last)(const Cut *, Index, void *), void *context) {
#define FIELD(token, field) (*(PyObject **)((char *)(token) + slots->offsets[field]))
    PyObject *list = PyList_New(cut->tokens.n), *previous = NULL;
    for (Index i = 0; list && i < cut->tokens.n; i++) {
        const Span span = cut->tokens.items[i];
        PyObject *last = make_last(cut, i, context);
        /* Strings and numbers form no cycles, so the collector is never told of a token. */
        PyObject *token = last ? PyObject_GC_New(PyObject, slots->type) : NULL;
        if (!token) return Py_XDECREF(last), Py_DECREF(list), NULL;
        const int follows = i && cut->tokens.items[i - 1].end == span.start;
        FIELD(token, TOKEN_TEXT) = make_word(cut, string, span);
        FIELD(token, TOKEN_START) =
            follows ? Py_NewRef(FIELD(previous, TOKEN_END)) : PyLong_FromLong(span.start);
        FIELD(token, TOKEN_END) = PyLong_FromLong(span.end);
        FIELD(token, TOKEN_LAST) = last;
        PyList_SET_ITEM(list, i, previous = token);
        for (int field = 0; list && field < N_FIELDS; field++)
            if (!FIELD(token, field)) Py_CLEAR(list);
    }
    return list;
#undef FIELD
}

static PyObject *make_confidence(const Cut *cut, Index i, void *calibration) {
    const double *fitted = calibration;
    if (!fitted) Py_RETURN_NONE;
    return PyFloat_FromDouble(confidence(cut->gaps, cut->tokens.items[i], fitted[0], fitted[1]));
}

PyObject *read_tokens(const Cut *cut, PyObject *string, void *calibration) {
    return make_tokens(cut, string, &token_slots, make_confidence, calibration);
}

PyObject *read_tagged(const Cut *cut, PyObject *string, PyObject *(*name_tag)(const Cut *, Index, void *),
                      void *context) {
    return make_tokens(cut, string, &tagged_slots, name_tag, context);
}

PyObject *read_entities(const Cut *cut, PyObject *string, PyObject *(*name_type)(const Cut *, Index, void *),
                        void *context) {
    return make_tokens(cut, string, &entity_slots, name_type, context);
}
