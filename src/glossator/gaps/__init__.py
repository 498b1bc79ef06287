"""What a dictionary lacks, by a corpus."""
