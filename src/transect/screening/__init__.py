"""Reading outputs in bulk, and telling those that are no translation at all."""
