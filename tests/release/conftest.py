collect_ignore_glob = ["*/results/*"]  # nbval would take a stored result for a page of the book.
