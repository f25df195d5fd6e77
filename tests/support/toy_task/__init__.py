"""The files of a fourth task, which says how loud a text is."""
