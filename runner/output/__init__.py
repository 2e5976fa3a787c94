"""The tables, words, pictures and files that every command's result shares."""
