"""Runs a list of methods on one test set, or on those of a project file."""
