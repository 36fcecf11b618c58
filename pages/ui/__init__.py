"""Pieces that the pages are laid out from."""
