"""Every figure of docs/performance.md, each benchmark in a process of its own."""

import platform
import subprocess
import sys
from pathlib import Path

BENCHMARKS = (
    "float64",
    "bounds",
    "digits",
    "tables",
    "audit_table",
    "pdf",
    "documents",
    "derivations",
    "prover",
    "analysis",
    "expectations",
)


def main() -> None:
    print(f"Python {platform.python_version()} on {platform.machine()}")
    for name in BENCHMARKS:
        print(f"\n== {name}", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)


if __name__ == "__main__":
    main()
