"""What the API returns: small, immutable, and lazy about anything costly."""
