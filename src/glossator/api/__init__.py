"""The public functions: they take paths and plain values, and call the layers below."""
