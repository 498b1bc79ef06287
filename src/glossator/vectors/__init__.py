"""Static word vectors: counting, weighting, SVD, skip-gram and lookup."""
