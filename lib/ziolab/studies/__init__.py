"""Each study's own fit, rival, tables and figures, in a package that is named after its id.

A study has two other parts: its notebook, and its set-up in `ziolab.experiments`. These packages
serve the book's own chapters, so their names may change from one version to the next.
"""
