"""The meanings in a text that are worth learning, or the terms of a glossary that it uses."""
