/* `write_tokens`: tokens as UTF-8 in a layout, with no object made for any of them. It needs the GIL
 * only to hand over each full buffer, so threads write at once and a long text's result is never held.
 * cli/layouts.py describes a layout. tests/cli/test_layouts.py holds each equal to Python's own. */

#include "binding.h"

#include "terms.h"
#include "utf8.h"

enum { AS_IT_IS, AS_JSON, AS_CONLLU };
enum { MAX_COLUMNS = 4, MAX_TAGSETS = 2, FULL_BUFFER = 1 << 20, MAX_HELD_CHARACTERS = 100000, FIELD_MARK = 0xFF };
/* The most that a character or a number takes. */
enum { CHARACTER_BYTES = 6, NUMBER_BYTES = 20 };

typedef struct {
    const char *data;
    Py_ssize_t size;
} Bytes;

typedef struct {
    Bytes before, item, separator, after;
} Column;

typedef struct {
    Column columns[MAX_COLUMNS];
    int n_columns, escaping, has_terms;
    Folding folding;
    double slope, intercept;
    const TaggerObject *tagger;
    int tagsets[MAX_TAGSETS], n_tagsets;
    /* A tuple of bytes: what stands before each text's result, and then after the last. */
    PyObject *frames, *write;
    /* The frames that are written, the column that is being written, and its items so far. */
    Index n_done;
    const Column *column;
    Index n_items;
    char *buffer;
    Index size, room;
} Writer;

static int grow(Writer *writer, Index n_more) {
    const Index room = 2 * writer->size + n_more + 4096;
    char *buffer = realloc(writer->buffer, (size_t)room);
    if (buffer) writer->buffer = buffer, writer->room = room;
    return buffer ? 0 : -1;
}

INLINE int reserve(Writer *writer, Index n_more) {
    return writer->size + n_more < writer->room ? 0 : grow(writer, n_more);
}

static int flush(Writer *writer) {
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *result = PyObject_CallFunction(writer->write, "y#", writer->buffer, writer->size);
    Py_XDECREF(result);
    PyGILState_Release(state);
    writer->size = 0;
    return result ? 0 : -1;
}

INLINE int put_bytes(Writer *writer, Bytes bytes) {
    if (reserve(writer, bytes.size)) return -1;
    if (bytes.size == 1) writer->buffer[writer->size] = *bytes.data;
    else memcpy(writer->buffer + writer->size, bytes.data, (size_t)bytes.size);
    writer->size += bytes.size;
    return 0;
}

static int put_frame(Writer *writer) {
    PyObject *frame = PyTuple_GET_ITEM(writer->frames, writer->n_done++);
    return put_bytes(writer, (Bytes){PyBytes_AS_STRING(frame), PyBytes_GET_SIZE(frame)});
}

static char *escape(uint32_t point, char *out) {
    static const char NAMED[] = "\"\\\b\f\n\r\t", NAMES[] = "\"\\bfnrt";
    const char *named = point < 0x80 ? memchr(NAMED, (int)point, sizeof NAMED - 1) : NULL;
    *out++ = '\\';
    *out++ = named ? NAMES[named - NAMED] : 'u';
    for (int shift = 12; !named && shift >= 0; shift -= 4) *out++ = "0123456789abcdef"[point >> shift & 15];
    return out;
}

/* In CoNLL-U, `blank` stands for each run of whitespace inside the text. */
INLINE int put_text(Writer *writer, Text text, char blank) {
    if (reserve(writer, CHARACTER_BYTES * text.length)) return -1;
    const int is_json = writer->escaping == AS_JSON, is_conllu = writer->escaping == AS_CONLLU;
    char *out = writer->buffer + writer->size;
    for (Index i = 0; i < text.length; i++) {
        const uint32_t point = text.points[i];
        if (is_conllu && kind_of(point) == 's') {
            if (i + 1 < text.length && kind_of(text.points[i + 1]) != 's') *out++ = blank;
        } else if (point - 0x800 < 0xD000) {
            /* Nearly all of Chinese, with no loop. */
            *out++ = (char)(0xE0 | point >> 12), *out++ = (char)(0x80 | (point >> 6 & 63)), *out++ = (char)(0x80 | (point & 63));
        } else if (point - 0xD800 < 0x800 || (is_json && (point < ' ' || point == '"' || point == '\\'))) {
            out = escape(point, out);
        } else {
            out = encode_point(point, out);
        }
    }
    writer->size = out - writer->buffer;
    return 0;
}

INLINE int put_number(Writer *writer, Index number) {
    if (reserve(writer, NUMBER_BYTES)) return -1;
    for (Index rest = number; writer->size++, rest /= 10;) continue;
    for (char *out = writer->buffer + writer->size; *--out = (char)('0' + number % 10), number /= 10;) continue;
    return 0;
}

/* As Python prints it, rounded to four places. */
static int put_chance(Writer *writer, double chance) {
    char digits[] = "0.0000";
    int rounded = (int)(chance * 10000 + 0.5), size = sizeof digits - 1;
    for (int at = size - 1; at > 1; at--, rounded /= 10) digits[at] = (char)('0' + rounded % 10);
    digits[0] = (char)('0' + rounded);
    while (size > 3 && digits[size - 1] == '0') size--;
    return put_bytes(writer, (Bytes){digits, size});
}

static int put_tag(Writer *writer, const Cut *cut, Index i, int which) {
    if (which >= writer->n_tagsets) return put_bytes(writer, (Bytes){"_", 1});
    OwnTag tag;
    const uint8_t number = ((uint8_t *)cut->result)[which * cut->words.n + i];
    const char *name = choose_tag(&writer->tagger->tagger, writer->tagsets[which], cut, cut->words.items[i], number, &tag);
    if (name != ITS_OWN_TAG) {
        const char *end = name + strlen(name);
        for (tag.length = 0; name < end && tag.length < MAX_ENTRY_CHARACTERS; tag.length++)
            if (!(name = decode_point(name, end, tag.points + tag.length))) break;
    }
    return put_text(writer, (Text){tag.points, tag.length}, '_');
}

INLINE int put_field(Writer *writer, const Cut *cut, Index i, char letter) {
    const Term *term = writer->has_terms ? (Term *)cut->result + i : NULL;
    const Span span = term ? term->source : cut->tokens.items[i];
    switch (letter) {
    case 't':
        return put_text(writer, term ? (Text){term->points, term->length}
                                     : (Text){cut->written + span.start, span.end - span.start}, ' ');
    case 's': return put_number(writer, span.start);
    case 'e': return put_number(writer, span.end);
    case 'p': return put_number(writer, term ? term->position : i);
    case 'n': return put_number(writer, i + 1);
    case 'c': return put_chance(writer, confidence(cut->gaps, span, writer->slope, writer->intercept));
    case 'g': return put_tag(writer, cut, i, 0);
    case 'o': return put_tag(writer, cut, i, 1);
    default:
        if (i + 1 >= cut->tokens.n || cut->tokens.items[i + 1].start != span.end) return put_bytes(writer, (Bytes){"_", 1});
        return put_bytes(writer, (Bytes){"SpaceAfter=No", 13});
    }
}

static int put_items(const Cut *cut, void *context) {
    Writer *writer = context;
    const Column *column = writer->column;
    const Index n = writer->has_terms ? cut->n_results : cut->tokens.n;
    const char *end = column->item.data + column->item.size;
    int status = 0;
    for (Index i = 0; !status && i < n; i++) {
        status = writer->n_items++ && put_bytes(writer, column->separator);
        /* A mark at the very end reads the NUL that follows any bytes object. */
        for (const char *at = column->item.data; !status && at < end; at++)
            status = (uint8_t)*at == FIELD_MARK ? put_field(writer, cut, i, *++at) : put_bytes(writer, (Bytes){at, 1});
        if (!status && writer->size >= FULL_BUFFER) status = flush(writer);
    }
    return status;
}

static int write_step(Cut *cut, void *context) {
    Writer *writer = context;
    /* A long text's terms would take the most memory of all, so each column finds them anew. */
    const int is_in_blocks = writer->has_terms && cut->text.length > MAX_HELD_CHARACTERS;
    int status = put_frame(writer) || (writer->has_terms && !is_in_blocks && find_terms(cut, &writer->folding));
    if (!status && writer->n_tagsets) status = !(cut->result = allocate((uint64_t)cut->words.n * MAX_TAGSETS));
    for (int i = 0; !status && i < writer->n_tagsets; i++)
        status = tag_words(&writer->tagger->tagger, writer->tagsets[i], cut->text, cut->words.items, cut->words.n,
                           (uint8_t *)cut->result + i * cut->words.n);
    for (int i = 0; !status && i < writer->n_columns; i++) {
        writer->column = writer->columns + i, writer->n_items = 0;
        status = put_bytes(writer, writer->column->before) ||
                 (is_in_blocks ? find_terms_in_blocks(cut, writer->folding, put_items, writer) : put_items(cut, writer)) ||
                 put_bytes(writer, writer->column->after);
    }
    /* The next text then finds this block still in the cache. */
    free(cut->result);
    cut->result = NULL;
    return status;
}

static PyObject *read_nothing(const Cut *Py_UNUSED(cut), PyObject *Py_UNUSED(string), void *Py_UNUSED(context)) {
    Py_RETURN_NONE;
}

static int configure(Writer *writer, Index n_texts, PyObject *columns, PyObject *tagger, PyObject *tagsets) {
    if (PyTuple_GET_SIZE(columns) > MAX_COLUMNS || PyTuple_GET_SIZE(tagsets) > MAX_TAGSETS ||
        PyTuple_GET_SIZE(writer->frames) != n_texts + 1)
        return refuse("the layout does not fit");
    for (Index i = 0; i <= n_texts; i++)
        if (!PyBytes_Check(PyTuple_GET_ITEM(writer->frames, i))) return refuse("a frame is not bytes");
    for (; writer->n_columns < PyTuple_GET_SIZE(columns); writer->n_columns++) {
        Column *c = writer->columns + writer->n_columns;
        PyObject *parts[4], *column = PyTuple_GET_ITEM(columns, writer->n_columns);
        if (!PyArg_ParseTuple(column, "SSSS", parts, parts + 1, parts + 2, parts + 3)) return -1;
        Bytes *targets[] = {&c->before, &c->item, &c->separator, &c->after};
        for (int i = 0; i < 4; i++) *targets[i] = (Bytes){PyBytes_AS_STRING(parts[i]), PyBytes_GET_SIZE(parts[i])};
    }
    writer->tagger = (TaggerObject *)tagger;
    for (; writer->n_tagsets < PyTuple_GET_SIZE(tagsets); writer->n_tagsets++) {
        int *tagset = writer->tagsets + writer->n_tagsets;
        if (!PyArg_Parse(PyTuple_GET_ITEM(tagsets, writer->n_tagsets), "i", tagset)) return -1;
        if (!Py_IS_TYPE(tagger, &tagger_type) || *tagset < 0 || *tagset >= writer->tagger->tagger.n_tagsets)
            return refuse("no such tag set");
    }
    return 0;
}

static PyObject *write_tokens(PyObject *Py_UNUSED(module), PyObject *args) {
    Writer writer = {.folding.version = TERMS_VERSION};
    PyObject *cutter, *tagger, *tagsets, *columns, *texts;
    int is_search;
    if (!PyArg_ParseTuple(args, "O(dd)OO!pppO!iO!O!O", &cutter, &writer.slope, &writer.intercept, &tagger, &PyTuple_Type,
                          &tagsets, &is_search, &writer.has_terms, &writer.folding.folds_script, &PyTuple_Type, &columns,
                          &writer.escaping, &PyTuple_Type, &texts, &PyTuple_Type, &writer.frames, &writer.write) ||
        configure(&writer, PyTuple_GET_SIZE(texts), columns, tagger, tagsets))
        return NULL;
    is_search |= writer.has_terms;
    if (is_search && writer.n_tagsets) return refuse("only words have tags"), NULL;
    PyObject *done = run_job_on_all(cutter, texts, &(Job){is_search, write_step, read_nothing, &writer});
    const int status = !done || put_frame(&writer) || flush(&writer);
    Py_XDECREF(done);
    free(writer.buffer);
    return !status ? Py_NewRef(Py_None) : PyErr_Occurred() ? NULL : PyErr_NoMemory();
}

PyMethodDef writing_functions[] = {{"write_tokens", write_tokens, METH_VARARGS, NULL}, {0}};
