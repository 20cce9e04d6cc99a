"""What `pair learn` made, for the terminal."""

import shlex

from transect.authoring.learning.results import Learned
from transect.report.numbers import counted, metric_label
from transect.report.terminal import printable, text_table


def learned_text(learned: Learned) -> str:
    metrics = list(learned.stages[0].scores)
    table = text_table(
        ["Stage", "New rules", *map(metric_label, metrics)],
        [
            [stage.name, f"{stage.rules:,}", *(f"{stage.scores[m]:.2f}" for m in metrics)]
            for stage in learned.stages
        ],
        "<" + ">" * (1 + len(metrics)),
    )
    lines = [*learned.notes]
    if metrics:
        held_out = counted(learned.held_out_segments, "segment")
        lines.append(f"The scores are on {held_out} that no rule was learned from.")
    lines += [f"{name}: {counted(count, 'rule')}" for name, count in learned.files.items()]
    lines.append(f"To use them: {shlex.join(['transect', 'translate', learned.folder])}")
    return "\n".join([table, "", *map(printable, lines)])
