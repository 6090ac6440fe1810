/* The part of SQLite's binary interface that the extension uses, so that a build needs none of
 * SQLite's headers. SQLite only ever appends to these tables. A test holds them to sqlite3ext.h. */

#ifndef SQLITE_API_H
#define SQLITE_API_H

typedef struct sqlite3 sqlite3;
typedef struct sqlite3_context sqlite3_context;
typedef struct sqlite3_stmt sqlite3_stmt;
typedef struct sqlite3_str sqlite3_str;
typedef struct sqlite3_value sqlite3_value;
typedef struct Fts5Context Fts5Context;

enum {
    SQL_ERROR = 1, SQL_NOMEM = 7, SQL_TOOBIG = 18, SQL_MISMATCH = 20,
    SQL_UTF8 = 1, SQL_DETERMINISTIC = 0x800, SQL_INNOCUOUS = 0x200000,
    SQL_INTEGER = 1, SQL_FLOAT = 2,
    FTS_TOKENIZE_QUERY = 1, FTS_TOKEN_COLOCATED = 1
};

/* The functions after slot `before` and ahead of slot `next`. */
#define UNUSED(before, next) void (*unused_##before[next - before - 1])(void)

typedef struct {
    void (*unused[45])(void);
    int (*create_function)(sqlite3 *, const char *, int, int, void *,
                           void (*)(sqlite3_context *, int, sqlite3_value **), void *, void *);
    UNUSED(45, 57);
    int (*finalize)(sqlite3_stmt *);
    void (*free)(void *);
    UNUSED(58, 67);
    int (*libversion_number)(void);
    UNUSED(67, 69);
    char *(*mprintf)(const char *, ...);
    UNUSED(69, 72);
    int (*prepare)(sqlite3 *, const char *, int, sqlite3_stmt **, const char **);
    UNUSED(72, 80);
    void (*result_error)(sqlite3_context *, const char *, int);
    UNUSED(80, 85);
    void (*result_text)(sqlite3_context *, const char *, int, void (*)(void *));
    UNUSED(85, 94);
    int (*step)(sqlite3_stmt *);
    UNUSED(94, 103);
    int (*value_bytes)(sqlite3_value *);
    UNUSED(103, 105);
    double (*value_double)(sqlite3_value *);
    UNUSED(105, 108);
    int (*value_numeric_type)(sqlite3_value *);
    const unsigned char *(*value_text)(sqlite3_value *);
    UNUSED(109, 146);
    void (*result_error_code)(sqlite3_context *, int);
    UNUSED(146, 219);
    int (*bind_pointer)(sqlite3_stmt *, int, void *, const char *, void (*)(void *));
    UNUSED(219, 228);
    sqlite3_str *(*str_new)(sqlite3 *);
    char *(*str_finish)(sqlite3_str *);
    UNUSED(229, 232);
    void (*str_append)(sqlite3_str *, const char *, int);
    UNUSED(232, 236);
    int (*str_errcode)(sqlite3_str *);
    int (*str_length)(sqlite3_str *);
} Sqlite;

typedef int TakeToken(void *context, int flags, const char *token, int size, int start, int end);

typedef struct {
    const unsigned char *a, *b;
} Instances;

/* Fts5ExtensionApi: what a function such as cijie_highlight may ask about a row. */
typedef struct {
    int iVersion;
    void *(*xUserData)(Fts5Context *);
    int (*xColumnCount)(Fts5Context *);
    UNUSED(1, 4);
    int (*xTokenize)(Fts5Context *, const char *, int, void *, TakeToken *);
    int (*xPhraseCount)(Fts5Context *);
    int (*xPhraseSize)(Fts5Context *, int);
    UNUSED(6, 10);
    int (*xColumnText)(Fts5Context *, int, const char **, int *);
    UNUSED(10, 15);
    int (*xPhraseFirst)(Fts5Context *, int, Instances *, int *, int *);
    void (*xPhraseNext)(Fts5Context *, Instances *, int *, int *);
    UNUSED(16, 19);
    /* From SQLite 3.45. */
    int (*xQueryToken)(Fts5Context *, int, int, const char **, int *);
} RowApi;

typedef void RowFunction(const RowApi *, Fts5Context *, sqlite3_context *, int, sqlite3_value **);

/* fts5_tokenizer */
typedef struct {
    int (*xCreate)(void *, const char **, int, void **);
    void (*xDelete)(void *);
    int (*xTokenize)(void *, void *, int, const char *, int, TakeToken *);
} TokenizerMethods;

/* fts5_api */
typedef struct Fts Fts;
struct Fts {
    int iVersion;
    int (*xCreateTokenizer)(Fts *, const char *, void *, const TokenizerMethods *, void (*)(void *));
    UNUSED(0, 2);
    int (*xCreateFunction)(Fts *, const char *, void *, RowFunction *, void (*)(void *));
};

#endif
