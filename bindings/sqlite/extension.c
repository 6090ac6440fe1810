/* Gives a connection the tokenizers and the SQL functions. */

#include "extension.h"

const Sqlite *sqlite;

/* Takes words such as "all prefix", and tells whether it knew them all. */
static int read_options(const char *words, QueryOptions *options) {
    static const char *const NAMES[] = {[ANY] = "any", [ALL] = "all", [PHRASE] = "phrase", "prefix", "pinyin"};
    for (size_t size; *(words += strspn(words, " ,")); words += size) {
        const cijie_bytes word = {words, size = strcspn(words, " ,")};
        int i = 0;
        while (!are_same(word, (cijie_bytes){NAMES[i], strlen(NAMES[i])}))
            if (++i == sizeof NAMES / sizeof *NAMES) return 0;
        if (i <= PHRASE) options->match = i;
        else if (i == PHRASE + 1) options->prefix = 1;
        else options->pinyin = 1;
    }
    return 1;
}

static void query(sqlite3_context *context, int n_arguments, sqlite3_value **arguments) {
    QueryOptions options = {0};
    int is_known = n_arguments > 0;
    for (int i = 1; i < n_arguments && is_known; i++) {
        const char *words = (const char *)sqlite->value_text(arguments[i]);
        is_known = !words || read_options(words, &options);
    }
    if (!is_known) {
        sqlite->result_error(context, "cijie_query takes a text, and then any, all, phrase, prefix or pinyin", -1);
        return;
    }
    const char *text = (const char *)sqlite->value_text(arguments[0]);
    const size_t text_size = (size_t)sqlite->value_bytes(arguments[0]);
    size_t size = 0;
    char *out = NULL;
    cijie_status status = cijie_write_query(text, text_size, &options, NULL, 0, NULL, &size);
    if (!status)
        status = (out = malloc(size)) ? cijie_write_query(text, text_size, &options, NULL, 0, out, &size)
                                      : CIJIE_NO_MEMORY;
    if (!status) {
        sqlite->result_text(context, out, (int)size, free);
        return;
    }
    free(out);
    sqlite->result_error(context, status == CIJIE_TOO_LONG ? "a query holds at most 1,000 characters"
                                                           : cijie_explain(status), -1);
}

static Fts *find_fts(sqlite3 *db) {
    Fts *fts = NULL;
    sqlite3_stmt *statement = NULL;
    if (!sqlite->prepare(db, "SELECT fts5(?)", -1, &statement, NULL)) {
        sqlite->bind_pointer(statement, 1, &fts, "fts5_api_ptr", NULL);
        sqlite->step(statement);
    }
    sqlite->finalize(statement);
    return fts;
}

/* SQLite looks for this name first, so the file may have any. */
EXPORTED int sqlite3_extension_init(sqlite3 *db, char **error, const Sqlite *routines) {
    /* FTS5 deletes a row by tokenizing it again, so a tokenizer keeps its atoms for good. */
    static int first = 1, second = 2;
    sqlite = routines;
    Fts *fts = sqlite->libversion_number() >= 3031000 ? find_fts(db) : NULL;
    if (!fts) return *error = sqlite->mprintf("cijie needs SQLite 3.31 or later, with FTS5"), SQL_ERROR;
    int status = fts->xCreateTokenizer(fts, "cijie", &first, &TOKENIZER, NULL);
    if (!status) status = fts->xCreateTokenizer(fts, "cijie2", &second, &TOKENIZER, NULL);
    if (!status) status = fts->xCreateFunction(fts, "cijie_highlight", NULL, highlight, NULL);
    if (!status) status = fts->xCreateFunction(fts, "cijie_snippet", NULL, snippet, NULL);
    const int flags = SQL_UTF8 | SQL_DETERMINISTIC | SQL_INNOCUOUS;
    return status ? status : sqlite->create_function(db, "cijie_query", -1, flags, NULL, query, NULL, NULL);
}
