"""Refuse descriptions of hardware that cannot exist."""

import math
from dataclasses import fields
from typing import Any


def require_sizes(description: Any, *positive: str) -> None:
    """Check that each field is finite and not negative, and that those named are above zero."""
    for field in fields(description):
        value = getattr(description, field.name)
        if value is None:
            continue
        if not (math.isfinite(value) and (value > 0 if field.name in positive else value >= 0)):
            least = "above zero" if field.name in positive else "zero or more"
            name = f"{type(description).__name__}.{field.name}"
            raise ValueError(f"{name} must be finite and {least}, not {value}")
