"""CAMF at answering time: a model's folder, what it reads, and its decoder in NumPy."""
