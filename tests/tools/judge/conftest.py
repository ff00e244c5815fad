import socket

import pytest


@pytest.fixture
def repo(repo):
    # The plugins of this environment would double the start-up time of each suite that these tests run.
    repo.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    return repo


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server
