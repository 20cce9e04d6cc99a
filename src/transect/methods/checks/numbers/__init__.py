"""Reading numbers in any language, and telling when two say the same."""
