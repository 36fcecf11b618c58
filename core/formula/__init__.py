"""Text to tree, and tree to arrays, derivatives, LaTeX and code."""
