import argparse
import importlib

parser = argparse.ArgumentParser(prog="python -m benchmarks.coverage")
parser.add_argument(
    "figures",
    nargs="?",
    default="speed",
    choices=["speed", "classes", "estimator", "halves", "lexical", "chinese", "german", "arabic"],
)
importlib.import_module(f"benchmarks.coverage.{parser.parse_args().figures}").main()
