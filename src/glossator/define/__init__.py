"""What a word means in a sentence, or in several."""
