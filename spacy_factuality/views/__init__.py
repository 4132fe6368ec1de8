"""Views of results: HTML pages, and text for a terminal."""
