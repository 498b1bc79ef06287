"""ONNX Runtime, with its telemetry off. No other module imports it."""

import onnxruntime

# Some builds for Windows ignore the package's switch, and a program may have loaded it already.
onnxruntime.disable_telemetry_events()

__all__ = ["onnxruntime"]
