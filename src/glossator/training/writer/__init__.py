"""Tunes the local writer."""
