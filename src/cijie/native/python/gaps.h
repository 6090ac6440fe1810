/* Reading and editing gaps: the twins of cijie/text/gaps.py and of links.may_hold_link. */

static int16_t *read_gaps(PyObject *const *args, Text *text) {
    if (read_text(args[0], text)) return NULL;
    if (!PyByteArray_Check(args[1]) || PyByteArray_GET_SIZE(args[1]) != 2 * (text->length + 1))
        return refuse("the gaps do not fit the text"), NULL;
    return (int16_t *)PyByteArray_AS_STRING(args[1]);
}

/* Nearly half of all words are one character long, and those strings are made only once. */
INLINE PyObject *word_of(PyObject *string, Text text, Py_ssize_t start, Py_ssize_t end) {
    static PyObject *singles[0x10000];
    Py_UCS4 first = point_at(text, start);
    if (end - start == 1 && first <= 0xFFFF) {
        if (!singles[first]) singles[first] = PyUnicode_FromOrdinal((int)first);
        return Py_XNewRef(singles[first]);
    }
    if (text.bytes_per_point != 2 || first <= 0xFF) return PyUnicode_Substring(string, start, end);
    /* The first character already settles the string's width, which Substring would search for. */
    PyObject *word = PyUnicode_New(end - start, 0xFFFF);
    const Py_UCS2 *points = (const Py_UCS2 *)text.data + start;
    if (word) {
        memcpy(PyUnicode_DATA(word), points, 4);
        if (end - start > 2) memcpy(PyUnicode_DATA(word), points, 2 * (size_t)(end - start));
    }
    return word;
}

INLINE PyObject *tokens(PyObject *const *args, Py_ssize_t n_args, int as_words) {
    Text text;
    const int16_t *gaps = takes(2, n_args) ? read_gaps(args, &text) : NULL;
    if (!gaps) return NULL;
    uint32_t few[1024];
    uint32_t *cuts = text.length < 1024 ? few : PyMem_Malloc(sizeof *cuts * (text.length + 1));
    if (!cuts) return PyErr_NoMemory();
    Py_ssize_t n_cuts = 0, n_tokens = 0;
    for (Py_ssize_t i = 0; i <= text.length; i++) {
        cuts[n_cuts] = (uint32_t)i;
        n_cuts += gaps[i] > 0;
    }
    PyObject *list = PyList_New(Py_MAX(n_cuts - 1, 0));
    for (Py_ssize_t i = 0; list && i + 1 < n_cuts; i++) {
        Py_ssize_t start = cuts[i], end = cuts[i + 1];
        Py_UCS4 first = point_at(text, start);
        if (first <= 0x3000 && Py_UNICODE_ISSPACE(first)) continue;
        PyObject *token =
            as_words ? word_of(args[0], text, start, end) : Py_BuildValue("nn", start, end);
        if (token) PyList_SET_ITEM(list, n_tokens++, token);
        else Py_CLEAR(list);
    }
    if (list) Py_SET_SIZE(list, n_tokens);
    if (cuts != few) PyMem_Free(cuts);
    return list;
}

static PyObject *words(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t n_args) {
    return tokens(args, n_args, 1);
}

static PyObject *spans(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t n_args) {
    return tokens(args, n_args, 0);
}

/* The usual case, two bytes a character and a separator of one, makes no string for a word. */
static PyObject *joined(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t n_args) {
    Text text, separator;
    const int16_t *gaps = takes(3, n_args) ? read_gaps(args, &text) : NULL;
    if (!gaps || read_text(args[2], &separator)) return NULL;
    if (text.bytes_per_point != 2 || separator.length != 1 || separator.bytes_per_point > 2) {
        PyObject *list = tokens(args, 2, 1), *result = list ? PyUnicode_Join(args[2], list) : NULL;
        Py_XDECREF(list);
        return result;
    }
    const Py_UCS2 *points = text.data, mark = (Py_UCS2)point_at(separator, 0);
    Py_UCS2 *out = PyMem_Malloc(sizeof *out * (2 * text.length + 1));
    if (!out) return PyErr_NoMemory();
    Py_ssize_t n = 0;
    for (Py_ssize_t i = 0; i < text.length; i++) {
        if (points[i] <= 0x3000 && Py_UNICODE_ISSPACE(points[i]) && gaps[i] > 0) {
            while (i + 1 < text.length && gaps[i + 1] <= 0) i++;
            continue;
        }
        out[n] = mark;
        n += (gaps[i] > 0) & (n > 0);
        out[n++] = points[i];
    }
    PyObject *result = PyUnicode_FromKindAndData(PyUnicode_2BYTE_KIND, out, n);
    PyMem_Free(out);
    return result;
}

/* Without branches, so that the compiler can test many characters at once. */
INLINE int has_link_hint(Text text) {
    int found = 0;
    for (Py_ssize_t i = 1; i < text.length; i++) {
        Py_UCS4 sign = point_at(text, i - 1), next = point_at(text, i);
        int is_letter = ((next | 32) - 'a' < 26) | (next - 0xFF21 < 26) | (next - 0xFF41 < 26);
        found |= ((sign == '.') | (sign == 0xFF0E)) & is_letter;
        found |= ((sign == '/') | (sign == 0xFF0F)) & ((next == '/') | (next == 0xFF0F));
    }
    return found;
}

static PyObject *may_hold_link(PyObject *Py_UNUSED(module), PyObject *string) {
    Text text;
    if (read_text(string, &text)) return NULL;
    Text usual = {text.data, text.length, 2};
    return PyBool_FromLong(text.bytes_per_point == 2 ? has_link_hint(usual) : has_link_hint(text));
}

INLINE int is_alphanumeric(uint8_t kind) { return (kind == 'l') | (kind == 'd'); }

INLINE int can_end_entry(const uint8_t *kinds, Text text, const int16_t *gaps, Py_ssize_t at) {
    return gaps[at] == CUT || (gaps[at] != JOIN && !(at && is_alphanumeric(kind_at(kinds, text, at - 1)) &&
                                                     is_alphanumeric(kind_at(kinds, text, at))));
}

static PyObject *keep_matches(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t n_args) {
    Text text;
    int16_t *gaps = takes(4, n_args) ? read_gaps(args, &text) : NULL;
    if (!gaps) return NULL;
    if (!PyList_Check(args[2]) || !PyBytes_Check(args[3]) || PyBytes_GET_SIZE(args[3]) != N_POINTS)
        return refuse("expected a list of matches and the kinds"), NULL;
    const uint8_t *kinds = (const uint8_t *)PyBytes_AS_STRING(args[3]);
    for (int writes = 0; writes < 2; writes++)
        for (Py_ssize_t i = 0; i < PyList_GET_SIZE(args[2]); i++) {
            PyObject *match = PyList_GET_ITEM(args[2], i);
            if (!PyTuple_Check(match) || PyTuple_GET_SIZE(match) < 2) return refuse("bad match"), NULL;
            Py_ssize_t start = PyLong_AsSsize_t(PyTuple_GET_ITEM(match, 0));
            Py_ssize_t end = start < 0 ? 0 : PyLong_AsSsize_t(PyTuple_GET_ITEM(match, 1));
            if (start < 0 || start >= end || end > text.length) return refuse("bad match"), NULL;
            if (writes) {
                gaps[start] = gaps[end] = CUT;
                while (++start < end) gaps[start] = JOIN;
            } else if (!can_end_entry(kinds, text, gaps, start) || !can_end_entry(kinds, text, gaps, end)) {
                Py_RETURN_FALSE;
            }
        }
    Py_RETURN_TRUE;
}
