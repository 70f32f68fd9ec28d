"""Decide what must be said beside an answer: its warnings, its assumptions and its inputs."""
