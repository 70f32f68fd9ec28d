"""Lay out an answer in rows and words, the same in a terminal, a notebook and a page."""
