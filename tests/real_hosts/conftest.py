from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--hosts", type=Path, default=Path(".hosts"), help="where install.sh put the hosts")


@pytest.fixture(scope="session")
def installs(request):
    return request.config.getoption("--hosts").resolve()
