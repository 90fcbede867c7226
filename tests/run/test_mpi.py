"""Programs that are linked to the real FFTW-MPI and cluster DFT. Each checks its own results."""

import pytest
from running import PROGRAMS, start


@pytest.mark.parametrize("name", ["fftw_mpi", "cluster"])
@pytest.mark.parametrize(
    ("words", "plans"),
    [
        (["mpiexec", "-n", "2"], 0),
        (["mpiexec", "-n", "2", "anyfft", "run"], 2),
        (["anyfft", "run", "mpiexec", "-n", "2"], 2),
    ],
    ids=["alone", "after-the-launcher", "before-the-launcher"],
)
def test_ranks_are_served(name, words, plans):
    result = start(*words, PROGRAMS / name, env={"ANYFFT_VERBOSE": "1"})
    assert result.returncode == 0, result.stdout + result.stderr
    assert sum(f"anyfft: rank {rank} of 2" in result.stderr for rank in range(2)) == plans
