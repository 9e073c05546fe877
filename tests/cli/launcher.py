"""Starting ranks on this machine, over shared memory and loopback alone."""

import os
import shutil

import pytest
from command import BUILD

MPIRUN = ["mpirun", "--oversubscribe", "--allow-run-as-root", "--mca", "btl", "self,vader"]
MPIRUN += ["--mca", "oob_tcp_if_include", "lo", "--mca", "odls_base_sigkill_timeout", "0"]
# Open MPI does not free all that it allocates.
ENVIRONMENT = os.environ | {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}

needs_mpi = pytest.mark.skipif(
    not shutil.which("mpirun") or not list(BUILD.glob("libcladist_mpi*")),
    reason="there is no mpirun, or the command was built without MPI",
)
