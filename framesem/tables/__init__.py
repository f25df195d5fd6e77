"""Rows in and out: users' data files, and the files of results."""
