"""Reading files of words: dictionaries, stop words, idf files and word lists."""
