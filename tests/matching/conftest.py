import pytest

import satwidget as sw


@pytest.fixture(scope="session")
def hospital():
    """Its events, the same as read, and the eligible."""
    events, eligible = sw.demo.hospital(1200)
    return events, sw.matching.read_patients(events), eligible
