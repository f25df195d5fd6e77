"""Annotations in files: ours, SEMAFOR's, CoreNLP's and CoNLL-U."""
