"""The pictures of the introduction."""
