"""The whole of Leastwise apart from its pages."""
