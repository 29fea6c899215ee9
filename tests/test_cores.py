import os
from threading import get_ident
from time import sleep

import pytest

from satwidget._cores import limit_pools, on_all_cores


@pytest.fixture
def container(monkeypatch):
    """One CPU of a host with 64. joblib takes this variable as it does a container's limit."""
    monkeypatch.setattr(os, "environ", {"LOKY_MAX_CPU_COUNT": "1"})
    monkeypatch.setattr(os, "cpu_count", lambda: 64)


def test_work_takes_no_more_threads_than_its_container_has_cpus(container):
    assert len(set(on_all_cores(lambda _: sleep(0.01) or get_ident(), range(20)))) == 1


def test_our_servers_tell_their_kernels_of_the_limit(container):
    limit_pools()
    assert os.environ["OMP_NUM_THREADS"] == "1"


def test_a_number_of_threads_that_the_user_has_set_stands(container):
    os.environ["OMP_NUM_THREADS"] = "8"
    limit_pools()
    assert os.environ["OMP_NUM_THREADS"] == "8"
