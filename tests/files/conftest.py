import pytest


@pytest.fixture
def files(tmp_path):
    """Writes files given as ``name_ending=text``, and returns their paths."""

    def write(**contents):
        paths = []
        for name, content in contents.items():
            paths.append(tmp_path / ".".join(name.rsplit("_", 1)))
            paths[-1].write_bytes(content if isinstance(content, bytes) else content.encode())
        return paths

    return write
