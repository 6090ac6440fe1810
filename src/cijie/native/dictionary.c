/* Dictionary: entries that one thread may change while others cut.
 *
 * A cut borrows the entries, and a change that finds them borrowed works on a copy. So nobody ever
 * waits, and a change between cuts costs only its own size. */

#include "binding.h"

typedef struct {
    Dictionary entries;
    /* The object and each borrower. It changes only within the object's critical section. */
    Py_ssize_t n_holders;
} Shared;

typedef struct {
    PyObject_HEAD
    Shared *shared;
} DictionaryObject;

static PyObject *tagged_word_type, *tag_name;

int prepare_entries(void) {
    tagged_word_type = imported("cijie.text.tokens", "TaggedWord");
    return tagged_word_type && (tag_name = PyUnicode_InternFromString("tag")) ? 0 : -1;
}

static void let_go(Shared *shared) {
    if (!shared || --shared->n_holders) return;
    free_dictionary(&shared->entries);
    free(shared);
}

static Shared *new_shared(void) {
    Shared *shared = calloc(1, sizeof *shared);
    if (shared) shared->n_holders = 1;
    return shared;
}

const Dictionary *borrow_dictionary(PyObject *object) {
    Shared *shared;
    Py_BEGIN_CRITICAL_SECTION(object);
    shared = ((DictionaryObject *)object)->shared;
    shared->n_holders++;
    Py_END_CRITICAL_SECTION();
    return &shared->entries;
}

void give_back_dictionary(PyObject *object, const Dictionary *dictionary) {
    (void)object;
    Py_BEGIN_CRITICAL_SECTION(object);
    let_go((Shared *)dictionary);
    Py_END_CRITICAL_SECTION();
}

/* The entries, held by nobody else; or NULL. */
static Dictionary *writable(DictionaryObject *self) {
    if (self->shared->n_holders > 1) {
        Shared *copy = new_shared();
        if (!copy || copy_dictionary(&copy->entries, &self->shared->entries)) return let_go(copy), NULL;
        let_go(self->shared);
        self->shared = copy;
    }
    return &self->shared->entries;
}

/* Add the string's characters to the `*length` that are there. */
static int extend(uint32_t *points, Index *length, PyObject *string) {
    if (!string || check_text(string)) return -1;
    const Py_ssize_t size = PyUnicode_GET_LENGTH(string);
    if (!size || size > MAX_ENTRY_CHARACTERS - *length) return refuse("not a clean entry");
    *length += size;
    return PyUnicode_AsUCS4(string, points + *length - size, size, 0) ? 0 : -1;
}

static int append(Dictionary *dictionary, PyObject *entry) {
    uint32_t points[MAX_ENTRY_CHARACTERS], tag_points[MAX_ENTRY_CHARACTERS];
    Text text = {points, 0}, tag = {tag_points, 0};
    Cell splits[MAX_ENTRY_CHARACTERS];
    const int is_split = PyTuple_Check(entry);
    const Py_ssize_t n_parts = is_split ? PyTuple_GET_SIZE(entry) : 1;
    if (!n_parts) return refuse("not a clean entry");
    for (Py_ssize_t i = 0; i < n_parts; i++) {
        if (extend(points, &text.length, is_split ? PyTuple_GET_ITEM(entry, i) : entry)) return -1;
        splits[i] = (Cell)text.length;
    }
    if (Py_IS_TYPE(entry, (PyTypeObject *)tagged_word_type)) {
        PyObject *name = PyObject_GetAttr(entry, tag_name);
        const int status = extend(tag_points, &tag.length, name);
        Py_XDECREF(name);
        if (status) return -1;
    }
    read_radicals(points, text.length);
    return append_entry(dictionary, text, splits, (int)n_parts - 1, tag) ? PyErr_NoMemory(), -1 : 0;
}

static int append_all(Dictionary *dictionary, PyObject *entries) {
    PyObject *iterator = PyObject_GetIter(entries), *entry;
    for (int status = !iterator; !status && (entry = PyIter_Next(iterator));) {
        status = append(dictionary, entry);
        Py_DECREF(entry);
    }
    Py_XDECREF(iterator);
    return PyErr_Occurred() ? -1 : 0;
}

static PyObject *dictionary_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    PyObject *entries = NULL;
    if (!PyArg_ParseTuple(args, "|O", &entries)) return NULL;
    DictionaryObject *self = (DictionaryObject *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    if (!(self->shared = new_shared()) || (entries && append_all(&self->shared->entries, entries)) ||
        index_entries(&self->shared->entries)) {
        if (!PyErr_Occurred()) PyErr_NoMemory();
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static void dictionary_dealloc(DictionaryObject *self) {
    let_go(self->shared);
    Py_TYPE(self)->tp_free(self);
}

static Py_ssize_t dictionary_length(PyObject *self) {
    const Dictionary *dictionary = borrow_dictionary(self);
    const Py_ssize_t n_entries = dictionary->n_entries;
    give_back_dictionary(self, dictionary);
    return n_entries;
}

static PyObject *dictionary_sizeof(PyObject *self, PyObject *Py_UNUSED(ignored)) {
    const Dictionary *dictionary = borrow_dictionary(self);
    const size_t n_bytes = dictionary->cell_room * sizeof(Cell) +
                           (dictionary->n_slots + dictionary->n_filter_words) * sizeof(uint32_t);
    give_back_dictionary(self, dictionary);
    return PyLong_FromSize_t(sizeof(DictionaryObject) + n_bytes);
}

static PyObject *entry_object(const Cell *entry, const uint32_t *points) {
    const int n_splits = n_splits_of(entry);
    if (*entry & IS_TAGGED)
        return PyObject_CallFunction(tagged_word_type, "NN", entry_text(entry), entry_text(tag_of(entry)));
    if (!n_splits) return entry_text(entry);
    PyObject *parts = PyTuple_New(n_splits + 1);
    for (int i = 0, start = 0; parts && i <= n_splits; i++) {
        const int end = i < n_splits ? splits_of(entry)[i] : length_of(entry);
        PyObject *part = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, points + start, end - start);
        if (part) PyTuple_SET_ITEM(parts, i, part);
        else Py_CLEAR(parts);
        start = end;
    }
    return parts;
}

static PyObject *dictionary_entries(PyObject *self, PyObject *Py_UNUSED(ignored)) {
    const Dictionary *dictionary = borrow_dictionary(self);
    uint32_t points[MAX_ENTRY_CHARACTERS];
    PyObject *list = PyList_New(0);
    const Cell *end = dictionary->pool + dictionary->n_cells;
    for (const Cell *entry = dictionary->pool, *next; list && entry < end; entry = next) {
        next = read_entry(entry, points);
        if (*entry & IS_REMOVED) continue;
        PyObject *item = entry_object(entry, points);
        if (!item || PyList_Append(list, item)) Py_CLEAR(list);
        Py_XDECREF(item);
    }
    give_back_dictionary(self, dictionary);
    return list;
}

/* Spares a first load its copy. */
static int trade_if_empty(DictionaryObject *self, DictionaryObject *other) {
    int can_trade;
    Py_BEGIN_CRITICAL_SECTION2(self, other);
    Shared *own = self->shared;
    can_trade = !own->entries.n_entries && own->n_holders == 1 && other->shared->n_holders == 1;
    if (can_trade) self->shared = other->shared, other->shared = own;
    Py_END_CRITICAL_SECTION2();
    return can_trade;
}

static PyObject *change(DictionaryObject *self, PyObject *other, int adds) {
    if (!Py_IS_TYPE(other, &dictionary_type)) return PyErr_Format(PyExc_TypeError, "not a Dictionary");
    if (adds && trade_if_empty(self, (DictionaryObject *)other)) Py_RETURN_NONE;
    const Dictionary *changes = borrow_dictionary(other);
    int status = 0;
    Py_BEGIN_CRITICAL_SECTION(self);
    if (adds || self->shared->entries.n_entries) {
        Dictionary *entries = writable(self);
        if (!entries) status = -1;
        else if (adds) status = add_entries(entries, changes);
        else remove_entries(entries, changes);
    }
    Py_END_CRITICAL_SECTION();
    give_back_dictionary(other, changes);
    return status ? PyErr_NoMemory() : Py_NewRef(Py_None);
}

static PyObject *dictionary_add(PyObject *self, PyObject *other) {
    return change((DictionaryObject *)self, other, 1);
}

static PyObject *dictionary_remove(PyObject *self, PyObject *other) {
    return change((DictionaryObject *)self, other, 0);
}

static PyObject *dictionary_tag(PyObject *self, PyObject *word) {
    Py_UCS4 *points = check_text(word) ? NULL : PyUnicode_AsUCS4Copy(word);
    if (!points) return NULL;
    const Text text = {points, PyUnicode_GET_LENGTH(word)};
    read_radicals(points, text.length);
    const Layer layer = {HARD, borrow_dictionary(self)};
    const int can_match = layer.dictionary->n_entries && text.length;
    const Cell *tag = can_match ? find_tag(text, &layer, 1, (Span){0, (int32_t)text.length}) : NULL;
    PyObject *result = tag ? entry_text(tag) : Py_NewRef(Py_None);
    give_back_dictionary(self, layer.dictionary);
    PyMem_Free(points);
    return result;
}

static PyMethodDef methods[] = {
    {"__sizeof__", dictionary_sizeof, METH_NOARGS, NULL},
    {"tag", dictionary_tag, METH_O, NULL},
    {"entries", dictionary_entries, METH_NOARGS, NULL},
    {"add", dictionary_add, METH_O, NULL},
    {"remove", dictionary_remove, METH_O, NULL},
    {0},
};

static PySequenceMethods as_sequence = {.sq_length = dictionary_length};

PyTypeObject dictionary_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cijie.native._core.Dictionary",
    .tp_basicsize = sizeof(DictionaryObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = dictionary_new,
    .tp_dealloc = (destructor)dictionary_dealloc,
    .tp_as_sequence = &as_sequence,
    .tp_methods = methods,
};
