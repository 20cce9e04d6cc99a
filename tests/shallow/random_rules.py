"""Random separable entries and anaphora rules, and streams for them."""

LEMMAS, TAGS = ["a", "ab", "b"], ["n", "v"]


def separable_entries(chance):
    """The lines of a `.lsx` file, with each entry on one of its own."""

    def unit(wild=False):
        lemma = chance.choice([*LEMMAS, "<w/>"] if wild else LEMMAS)
        tags = f'<s n="{chance.choice(TAGS)}"/>' + chance.choice(["", "<t/>" if wild else ""])
        return lemma + tags

    def part():
        end = chance.choice(["<d/>", "<d/>", "<d/>", '<d space="yes"/>', '<d space="no"/>'])
        return chance.choice(
            [
                f"<i>{unit(True)}<d/></i>",
                '<par n="any"/>',
                f"<p><l>{unit(True)}<d/></l><r/></p>",
                f"<p><l>{unit()}<d/></l><r>{unit()}{end}</r></p>",
                '<p><l>a</l><r>a<g><b/>b</g></r></p><i><s n="v"/><t/><d/></i>',
                f"<p><l>{unit()}<d/></l><r>{unit()}{end}{unit()}<d/></r></p>",
            ]
        )

    def entry():
        last = f"<p><l>{unit()}</l><r>{unit()}</r></p>" if chance.random() < 0.2 else ""
        return f"<e>{''.join(part() for _ in range(chance.randint(1, 3)))}{last}</e>"

    return [
        '<dictionary type="separable"><alphabet/><sdefs><sdef n="n"/><sdef n="v"/></sdefs>',
        '<pardefs><pardef n="any"><e><i><w/><s n="n"/><d/></i></e><e><i>b<t/><d/></i></e></pardef>',
        '</pardefs><section id="main" type="standard">',
        *(entry() for _ in range(8)),
        "</section></dictionary>",
    ]


def random_units(chance, count):
    def unit():
        lemma = chance.choice([*LEMMAS, *LEMMAS, "Ab", "AB", "x\\/y"])
        tags = "".join(f"<{tag}>" for tag in chance.choices(TAGS, k=chance.choice([1, 1, 2])))
        return f"^{lemma}{tags}$" + chance.choice([" ", " ", " ", "", "[\t]"])

    return "".join(unit() for _ in range(count)) + "^.<sent>$[\n]"


def anaphora_rules(chance):
    def markable(*patterns, limit=""):
        items = ("".join(f'<pattern-item n="{n}"/>' for n in each.split()) for each in patterns)
        body = "".join(f"<pattern>{each}</pattern>" for each in items)
        score = chance.choice([-3, -1, 1, 2])
        return f'<markable n="m{len(body)}" {limit}>{body}<score n="{score}"/></markable>'

    return f"""<ref><section-parameters>
<def-parameter n="it"><anaphor><parameter-item has-tags="prn"/></anaphor>
<antecedent><parameter-item has-tags="n" exclude-tags="pl"/></antecedent></def-parameter>
<def-parameter n="its"><anaphor><parameter-item has-tags="adj" lemma="w1"/></anaphor>
<antecedent><parameter-item has-tags="n"/></antecedent></def-parameter>
<delimiter><parameter-item has-tags="sent"/></delimiter></section-parameters>
<section-def-cats><def-cat n="det"><cat-item has-tags="det"/></def-cat>
<def-cat n="pr"><cat-item has-tags="pr"/></def-cat><def-cat n="n"><cat-item has-tags="n"/></def-cat>
<def-cat n="it"><cat-item has-tags="anaphor"/></def-cat></section-def-cats><section-markables>
{markable("pr n", "pr det n")}
{markable("det n", "n n", limit='parameter="its"')}
{markable("n it")}
</section-markables></ref>"""
