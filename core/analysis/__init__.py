"""What the user chose, everything that follows from it, and how it is saved."""
