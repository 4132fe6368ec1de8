"""Users' files: reading articles from them, and writing tables without harm."""
