"""Builds the Windows installer on Linux, and tests it under Wine. See docs/windows.md."""
