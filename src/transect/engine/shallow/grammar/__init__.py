"""Constraint Grammar, as `cg-proc` runs it: rules that choose among readings by their context."""
