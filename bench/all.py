"""Run every headline table that suits the default device."""

import argparse
import subprocess
import sys
from pathlib import Path

from common.report import find_device

ON_BOTH = ["tensors", "calls", "compiled", "scaling"]
ON_CPU = ["evaluations", "targets", "continuous", *ON_BOTH, "host_distributions"]
ON_GPU = ["ga", "de", "targets", "fronts speed", *ON_BOTH, "distributions"]
# The tables that take each option.
SHARED = {"build": ["ga", "de"], "jobs": ["ga", "de", "targets"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", help="the folder that holds bench/generation")
    parser.add_argument("--jobs", type=int, help="peers' processes at a time")
    options = vars(parser.parse_args())
    print("# Performance")
    failed = []
    for table in ON_GPU if find_device().is_gpu else ON_CPU:
        name, *arguments = table.split()
        for option, takers in SHARED.items():
            if name in takers and options[option] is not None:
                arguments.append(f"--{option}={options[option]}")
        sys.stdout.flush()
        script = Path(__file__).with_name(f"{name}.py")
        if subprocess.call([sys.executable, str(script), *arguments]):
            failed.append(table)
        print(f"\n`scripts/bench {table}` {'failed' if table in failed else 'gives this alone'}.\n")
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
