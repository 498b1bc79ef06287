"""All that reaches the network: dictionaries and base models."""
