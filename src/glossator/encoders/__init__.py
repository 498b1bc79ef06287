"""Encoders, which put uses and senses in one space, and the guessers that read them."""
