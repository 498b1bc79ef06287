"""Which words mean something else in one corpus than in another, and what."""
