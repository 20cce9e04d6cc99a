"""Errors that block a release, found from sources and outputs alone."""
