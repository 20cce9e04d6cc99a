"""Recorded runs, and how scores, errors and phenomena moved between them."""
