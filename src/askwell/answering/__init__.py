"""The pipeline of `ask`. Start with `pipeline.py`."""
