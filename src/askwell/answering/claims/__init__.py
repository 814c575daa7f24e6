"""Checking claims against a library."""
