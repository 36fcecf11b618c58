"""The built-in curve families: one short record each."""
