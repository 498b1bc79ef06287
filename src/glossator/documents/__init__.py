"""Readers of running text, one for each format."""
