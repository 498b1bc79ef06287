"""The index of a corpus, which finds the sentences that hold a word."""
