"""Readers of dictionaries, one for each format."""
