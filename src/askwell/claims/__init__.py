"""The pipeline of `check`: whether a library supports a claim."""
