"""The decoder, its objectives, search and the trainer. Sees named vectors, never sentences."""
