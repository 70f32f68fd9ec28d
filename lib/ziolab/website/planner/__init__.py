"""The planner on a page: its form, the code that answers in the browser, and its runtime."""
