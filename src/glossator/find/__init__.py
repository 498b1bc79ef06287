"""Searches a dictionary for the senses that fit a description or a context."""
