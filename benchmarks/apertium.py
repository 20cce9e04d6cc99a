"""What Apertium gives for each segment by itself, found in two ways. Results are kept on disk."""

import hashlib
import json
import os
import shlex
import subprocess
from itertools import groupby

from transect.cache import cache_directory

ENVIRONMENT = {**os.environ, "LC_ALL": "C.UTF-8"}


def run(command, text):
    done = subprocess.run(command, input=text.encode(), capture_output=True, env=ENVIRONMENT)
    return done.stdout.decode(errors="replace")


def kept(key, make):
    path = cache_directory("oracle") / hashlib.sha256(repr(key).encode()).hexdigest()
    if not path.exists():
        path.write_text(json.dumps(make()))
    return json.loads(path.read_text())


def alone(mode, segment, marks):
    """The true oracle: one `apertium` process for one segment."""
    command = ["apertium", "-d", str(mode.parent.parent), *([] if marks else ["-u"]), mode.stem]
    return kept((command, segment), lambda: run(command, segment + "\n").removesuffix("\n"))


def staged(mode, segments, marks):
    """Apertium's programs, one after another, at a twentieth of the cost of `alone`.

    Each runs once on all segments in null-flush mode, which resets it between them. The HMM
    tagger, which null-flush does not reset, is started anew for each segment.
    """
    *_, (_, streams) = stage_outputs(mode, segments, marks)
    separator = "\ue000"
    text = run(["apertium-retxt"], separator.join(streams))
    return [output.removesuffix("\n") for output in text.split(separator)]


def stage_outputs(mode, segments, marks):
    """Yield each program's command, and what it wrote for each segment."""
    script = run(["apertium-wblank-mode", "-z", str(mode)], "")
    words = shlex.split(script.replace("|", " | ").replace("$1", "-g" if marks else "-n"))
    commands = [list(group) for pipe, group in groupby(words, "|".__eq__) if not pipe]
    streams = [segment + "\n" for segment in segments]
    for command in [["apertium-destxt"], *commands]:
        command = [word for word in command if word != "$2"]
        if "wblank" not in command[0]:
            streams = kept((command, streams), lambda c=command, s=streams: _each(c, s))
            yield command, streams


def _each(command, streams):
    if command[0] == "apertium-destxt" or (command[0] == "apertium-tagger" and "-g" in command):
        return [run([word for word in command if word != "-z"], stream) for stream in streams]
    sent = [stream for stream in streams if stream]  # a tagger that crashes leaves nothing
    outputs = run(command, "\0".join(sent) + "\0").split("\0")
    # Some programs answer one NUL with two.
    outputs = [output for output in outputs if output][: len(sent)]
    if len(outputs) != len(sent):
        raise RuntimeError(f"{command[0]} answered {len(outputs)} of {len(sent)} segments")
    answers = iter(outputs)
    return [stream and next(answers) for stream in streams]
