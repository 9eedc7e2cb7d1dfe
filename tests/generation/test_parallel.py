import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.parallel import ordered_map

ORPHANS = """
import time
from adventure_allennlp.generation.parallel import ordered_map

def work(job):
    print(flush=True)
    time.sleep(600)

list(ordered_map(work, range(9), 3))
"""


def large(job):
    if job == "refuse":
        raise InputError("No.")
    if job == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    return str(job) * 100_000


@pytest.mark.parametrize("count", [0, 2, 11])
def test_results_come_in_order(count):
    assert list(ordered_map(large, range(count), 3)) == list(map(large, range(count)))
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    "jobs, error, message",
    [
        ([1, "refuse", 2], InputError, "No"),
        ([1, "die"], ChildProcessError, "was killed"),
    ],
)
def test_a_failure_is_raised_and_ends_the_other_workers(jobs, error, message):
    with pytest.raises(error, match=message):
        list(ordered_map(large, jobs, 2))
    assert not multiprocessing.active_children()


def test_few_jobs_are_read_ahead():
    jobs = iter(range(100))
    next(ordered_map(large, jobs, 2))
    assert next(jobs) == 3


def test_workers_end_with_a_killed_parent():
    with subprocess.Popen([sys.executable, "-c", ORPHANS], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.read(3) == b"\n\n\n"
        parent.kill()
        parent.communicate(timeout=60)  # The pipe closes when its last writer has gone.
