"""Benchmarks for vectors and attention, and scores and controls for glosses."""
