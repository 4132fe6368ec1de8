"""A claim against a text: the finder picks a passage or turns the claim away, and a cross-encoder reads the two."""
