"""The parts of a text that are the same in every language: addresses, tags and placeholders.

The patterns use ASCII classes, since Chinese and Korean put their words straight after an address.
Repeats are bounded wherever a long line could otherwise take quadratic time.
"""

import re

_ADDRESS_CHARACTER = r"[A-Za-z0-9\-._~:/?#@!$&*+,;=%]"
DOMAIN_ENDINGS = (".com", ".org", ".net", ".io", ".gov", ".edu", ".co.uk")

URL = re.compile(
    rf"(?:(?:https?|ftp)://|(?<![A-Za-z0-9/.])www\.)(?:{_ADDRESS_CHARACTER}|\([\w-]*\))*"
    r"(?:[A-Za-z0-9/=_-]|\([\w-]+\))"
)
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+", re.ASCII)
HANDLE = re.compile(r"(?<![\w%#@])@[A-Za-z_]\w+(?:@[\w-]+(?:\.[\w-]+)+)?", re.ASCII)
_ENDING = "|".join(map(re.escape, DOMAIN_ENDINGS))
DOMAIN = re.compile(rf"(?<![\w.@/-])[\w-]+(?:\.[\w-]+){{0,3}}(?:{_ENDING})(?![\w-])", re.ASCII)
TAG = re.compile(r"""<(/?)(\w[\w:.-]*)((?:\s(?:[^<>"]|"[^"]*"){0,2000}?)?)(/?)>""")
ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{2,7}|#x[0-9A-Fa-f]{2,6});")
CODE = re.compile(r"(?<!`)`[^`\n]+`(?!`)")
PRINTF = re.compile(
    r"%(?:%"
    r"|(?P<position>\d+\$)?#@\w+@"  # Apple's substitutions
    r"|[A-Za-z_]\w+%(?![A-Za-z0-9_(@%])"  # Symfony's %name%
    r"|(?:(?P<number>\d+)\$|\((?P<name>[^()\s]+)\)|<(?P<symbol>\w+)>)?"
    r"[-+#,]?\d*(?:\.\d+|\.\*)?(?P<type>(?:hh|ll|[hlqz])?[diuxX]|l?f|[sSeEgGcor@])"
    r"|L?[1-9](?![\d$]))"  # Qt's %1
)
BRACES = re.compile(r"\{\{\{?[^{}]{1,200}\}\}\}?|[$%#]?\{[^{}]{0,200}\}")
VARIABLE = re.compile(
    r"\$[A-Z][A-Z0-9_]*\$|(?<![\w$])\$(?:t\([^()]{1,200}\)|[A-Za-z_]\w+\$?)", re.ASCII
)
_HASHTAG = re.compile(r"(?<![\w&])#[^\W\d]\w*")
SIMPLE_BRACES = re.compile(
    r"\{\{[^{}]{1,200}\}\}|\$\{[^{}]{1,200}\}|(?<![\w=]\{)[%#]?\{[\w.]*(?:[:,!][^{}]{0,40})?\}"
)
_ICU_SYNTAX = re.compile(
    r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\d+)?\s*=?\w+\s*(?=\{)"
    r"|(?<=\})\s*(?:=\d+|[a-z]+)\s*(?=\{)"
)

_BY_SIGN = (
    ("://", URL),
    ("www.", URL),
    ("<", TAG),
    ("`", CODE),
    ("@", EMAIL),
    ("&", ENTITY),
    ("plural", _ICU_SYNTAX),
    ("select", _ICU_SYNTAX),
    ("{", SIMPLE_BRACES),
    ("%", PRINTF),
    ("@", HANDLE),
    ("$", VARIABLE),
    ("#", _HASHTAG),
    *((ending, DOMAIN) for ending in DOMAIN_ENDINGS),
)
PROTECTED_SIGNS = tuple(dict.fromkeys(sign for sign, _ in _BY_SIGN if not sign.isalpha()))
"""A text with none of these has nothing protected."""
# Turkish and Basque write the per cent sign first: %5, and with an ending %5eko.
PERCENTAGE = re.compile(r"%\d+[A-Za-z]?")


def blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def blank_protected(text: str) -> str:
    """Spaces in place of every protected part, so that the rest stays where it was."""
    for sign, pattern in _BY_SIGN:
        if sign in text:
            text = pattern.sub(_blank_format if pattern is PRINTF else blank, text)
    return text


def _blank_format(match: re.Match[str]) -> str:
    return match[0] if PERCENTAGE.fullmatch(match[0]) else blank(match)
