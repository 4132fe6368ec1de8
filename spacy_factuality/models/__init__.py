"""Registered thinc architectures."""
