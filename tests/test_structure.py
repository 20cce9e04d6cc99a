"""The shape of the source: what imports what, and what messages may name."""

import ast
import graphlib
import re
from functools import cache
from pathlib import Path

import grimp

import transect

PACKAGE = Path(transect.__file__).parent
FLAG = re.compile(r"(?:^|[\s(])--[a-z][a-z-]+")
# A message may spell out a whole command.
COMMAND = re.compile(r"(?:transect|git|pip|translate|judge|comet-score) [a-z-].*")


@cache
def syntax_trees():
    return {
        path.relative_to(PACKAGE): ast.parse(path.read_text("utf-8"))
        for path in PACKAGE.rglob("*.py")
    }


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions count, and so do those for type checking alone."""
    graph = grimp.build_graph("transect", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("transect.errors") < order.index("transect.cli.main")


def test_only_the_command_line_names_flags_in_its_messages():
    """Elsewhere a message names the parameter in backticks, and `cli.flags` shows the flag."""
    found = []
    for path, tree in syntax_trees().items():
        nodes = list(ast.walk(tree))
        docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and id(node) not in docstrings:
                text = COMMAND.sub("", node.value) if isinstance(node.value, str) else ""
                is_prose = re.search(r"(?:^|\s)[A-Za-z]{2,} ", text)
                if path.parts[0] != "cli" and is_prose and FLAG.search(text):
                    found.append(f"{path}:{node.lineno}")
    assert not found, "\n".join(found)


def test_no_text_or_list_is_multiplied_by_a_truth_value():
    """`[x] * bool(n)` and `"s" * (n > 1)` are conditions, and read better as such."""

    def is_truth(node):
        is_call = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("bool", "any")
        is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        return is_call or is_negation or isinstance(node, ast.Compare | ast.BoolOp)

    found = [
        f"{path}:{node.lineno}"
        for path, tree in syntax_trees().items()
        for node in ast.walk(tree)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and is_truth(node.right)
        if isinstance(node.left, ast.List | ast.Tuple | ast.JoinedStr)
        or isinstance(getattr(node.left, "value", None), str)
    ]
    assert not found, "\n".join(found)
