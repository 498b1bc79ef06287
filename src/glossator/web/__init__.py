"""The local page and its JSON API, over the public Python API."""
