"""Why each word of a rule-based translation came out as it did."""
