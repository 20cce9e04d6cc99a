"""A count with its noun or verb, for messages and reports."""


def counted(count: float, noun: str) -> str:
    """`1 rule`, `2,000 rules`."""
    return agreeing(count, noun, f"{noun}s")


def agreeing(count: float, singular: str, plural: str) -> str:
    """`1 rule helps`, `2,000 rules help`."""
    return f"{count:,.0f} {singular if count == 1 else plural}"
