"""Joins a dictionary, its sources and a decoder into a saved model, and loads one."""
