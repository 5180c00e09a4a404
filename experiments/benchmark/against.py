"""Time this checkout side by side with another: against.py CHECKOUT [ROW ...]."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from against_jobs import JOBS

HERE = Path(__file__).resolve().parent
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def measure(checkout: Path, row: str, data: Path) -> list[float]:
    """A row's CPU and wall figures, from a process that imports the checkout's own package."""
    with TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, HERE / "against_jobs.py", row, data, folder],
            cwd=checkout,
            env=os.environ | ONE_THREAD | {"PYTHONPATH": str(checkout)},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
    return json.loads(done.stdout.splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="the folder of the other checkout")
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(JOBS)}; by default all")
    parser.add_argument("--data", type=Path, default=HERE.parents[2] / "shared" / "data")
    args = parser.parse_intermixed_args()
    if unknown := set(args.rows) - set(JOBS):
        parser.error(f"There is no row {', '.join(sorted(unknown))}. Choose from {list(JOBS)}.")
    if not (args.checkout / "sampler" / "__init__.py").is_file():
        parser.error(f"{args.checkout} holds no package sampler. Give the root of a checkout.")
    print("| Row | Clock | Other | This | This / other |\n|---|---|--:|--:|--:|")
    for row in args.rows or JOBS:
        checkouts = args.checkout.resolve(), HERE.parents[1]
        figures = [measure(each, row, args.data.resolve()) for each in checkouts]
        for clock, other, this in zip(("CPU", "wall"), *figures, strict=True):
            cells = f"`{row}` | {clock} | {other:.4g} | {this:.4g} | {this / other:.2f}"
            print(f"| {cells} |", flush=True)


if __name__ == "__main__":
    main()
