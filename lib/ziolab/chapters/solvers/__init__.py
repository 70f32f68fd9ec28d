"""The layout of the page that derives the solvers, and the simulations that check it."""
