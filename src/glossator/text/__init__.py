"""Sentences, tokens, and finding a target word in a sentence."""
