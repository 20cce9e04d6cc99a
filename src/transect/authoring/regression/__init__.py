"""A pair's regression tests, in the format of apertium-regtest."""
