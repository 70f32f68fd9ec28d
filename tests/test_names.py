"""No two public types share a name."""

import importlib
import inspect
from collections import Counter

from printed import library_pages, listed_modules


def test_no_two_public_types_share_a_name():
    names = (name for page in library_pages() for name in listed_modules(page))
    modules = map(importlib.import_module, names)
    members = (getattr(module, name) for module in modules for name in module.__all__)
    counts = Counter(each.__name__ for each in set(filter(inspect.isclass, members)))
    assert len(counts) > 40 and [name for name, count in counts.items() if count > 1] == []
