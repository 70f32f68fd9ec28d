"""The layout of the page on other publications."""
