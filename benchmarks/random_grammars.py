"""Small random grammars and streams, so that `cg-proc` is compared on rules that nobody chose."""

import random

TAGS = ["n", "v", "adj", "det", "pr"]
FEATURES = [["m", "f"], ["sg", "pl"]]
LEMMAS = ["casa", "Casa", "el", "de", "ser", "río"]
HEADER = """DELIMITERS = "<.>" ;
LIST Gender = m f ; LIST Agree = (m sg) (m pl) (f sg) (f pl) ;
LIST Nominal = n adj ; LIST Other = v det ; SET Kind = Nominal OR Other ;
LIST Edge = >>> <<< ; LIST Capital = "<[A-Z].*>"r ;
TEMPLATE pair = (0 (det) LINK 1 (n)) OR (0 (adj)) ;
"""


class RandomGrammar:
    def __init__(self, seed, sub_readings=False):
        self._random, self._sub_readings = random.Random(seed), sub_readings
        self._pick = self._random.choice

    def _sometimes(self, text, chance):
        return text if self._random.random() < chance else ""

    def _atom(self):
        pick = self._pick
        lemma = pick(LEMMAS)
        return pick(
            [
                *[f"({pick(TAGS)})"] * 6,
                *[f"({pick(pick(FEATURES))})"] * 2,
                f"({pick(TAGS)} {pick(pick(FEATURES))})",
                pick([f'("{lemma}")', f'("{lemma}"i)', f'("<{lemma}>")', f'(".*{lemma[-1]}"r)']),
                pick(
                    ["Nominal", "Other", "Edge", "Capital", "(*)", "(META:/-/r)", "(@x)", "(new)"]
                ),
            ]
        )

    def _set(self, unifying=False):
        text = self._atom()
        while self._random.random() < 0.3:
            text += f" {self._pick(['OR', 'OR', '+', '-'])} {self._atom()}"
        return text + self._sometimes(
            f" + {self._pick(['$$Gender', '$$Agree', '&&Kind'])}", unifying
        )

    def _context(self, unifying):
        pick, sometimes = self._pick, self._sometimes
        if self._random.random() < 0.05:
            return f"({self._context(unifying)}) OR ({self._context(unifying)})"
        scan = pick(["", "", "", "", "*", "*", "**"])
        span = sometimes(pick("<>W"), 0.1)
        position = f"{scan}{pick([-3, -2, -1, -1, 0, 1, 1, 2, 3])}{sometimes('C', 0.25)}{span}"
        if self._sub_readings:
            position += sometimes(pick(["/1", "/*", "/-1"]), 0.3)
        text = (
            f"{sometimes('NEGATE ', 0.1)}{sometimes('NOT ', 0.25)}{position} {self._set(unifying)}"
        )
        if self._random.random() < 0.03:
            text = f"{position} {self._set()} LINK T:pair"
        elif scan:
            text += sometimes(f" {pick(['BARRIER', 'CBARRIER'])} {self._set()}", 0.5)
        return text + (f" LINK {self._context(unifying)}" if self._random.random() < 0.2 else "")

    def _rule(self):
        pick = self._pick
        unifying = pick([0, 0, 0, 0.6])
        others = [
            "ADD (new)",
            "MAP (@x)",
            "MAP (@y @z)",
            "REPLACE (n new)",
            f"SUBSTITUTE ({pick(TAGS)}) ({pick(TAGS)} new)",
            'APPEND ("otro" adj)',
        ]
        action = pick([*["SELECT", "REMOVE"] * 3, pick(others)])
        part = self._sometimes(" SUB:1", 0.1 * (self._sub_readings and " " not in action))
        contexts = " ".join(f"({self._context(unifying)})" for _ in range(pick([1, 1, 2, 2, 3])))
        if action.startswith(("APPEND", "ADD")):  # or they would add on every pass
            contexts += ' (NOT 0 ("otro") OR (new))'
        return f"{action}{part} {self._set(unifying)} IF {contexts} ;"

    def source(self, rules=8):
        lines = [HEADER, self._sometimes("SUBREADINGS = LTR ;", 0.5), "SECTION"]
        for _ in range(rules):
            lines += [self._sometimes("SECTION", 0.15), self._rule()]
        return "\n".join(lines) + "\n"

    def _analysis(self):
        tags = [self._pick(TAGS), *map(self._pick, FEATURES[: self._pick([0, 2, 2])])]
        return self._pick(LEMMAS) + "".join(f"<{tag}>" for tag in tags)

    def stream(self, words=40):
        units = []
        for _ in range(words):
            analyses = {self._analysis(): None for _ in range(self._pick([1, 2, 2, 3, 4]))}
            if self._sub_readings and self._random.random() < 0.3:
                analyses[f"{self._analysis()}+{self._analysis()}"] = None
            unit = f"^{self._pick(LEMMAS)}/{'/'.join(analyses)}${self._pick('    -')}"
            units.append(unit + self._sometimes("^./.<sent>$ ", 0.15))
        return "".join(units)
