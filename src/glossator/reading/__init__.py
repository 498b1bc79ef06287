"""The reader, which gives each word its kind and its senses, and the models behind it."""
