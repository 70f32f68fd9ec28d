"""Weigh the options at a site, and choose which of them to recommend."""
