"""Build the website, its slides and its PDF. `ziolab book` is its interface."""
