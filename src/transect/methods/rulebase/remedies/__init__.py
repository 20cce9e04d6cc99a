"""Edits that may mend a rule which lowers the score, each with its exact price."""
