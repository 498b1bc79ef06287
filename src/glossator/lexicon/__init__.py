"""What a word means here, what it attends to, and what lies near it."""
