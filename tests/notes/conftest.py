import pytest

import satwidget as sw


@pytest.fixture
def read(tmp_path):
    def read(content, name="notes.csv", **arguments):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return sw.read_notes(tmp_path / name, **arguments)

    return read
