"""The layout of the page on a reader's own system."""
