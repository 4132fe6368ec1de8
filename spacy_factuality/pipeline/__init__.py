"""The spaCy components and their scorers."""
