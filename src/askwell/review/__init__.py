"""Feedback, editors' decisions, and what a library learns from them."""
