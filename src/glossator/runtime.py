"""ONNX Runtime, with its telemetry off. No other module imports it."""

import os

# The runtime reads this as it loads. Workers inherit it, and import this module too.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

# Some builds for Windows ignore the variable, and so does one that a program has already loaded.
onnxruntime.disable_telemetry_events()

__all__ = ["onnxruntime"]
