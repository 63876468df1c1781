import pytest

import k3x


@pytest.fixture(scope="session")
def cuda_engine():
    """The shipped model as a visitor with a GPU gets it."""
    return k3x.load()


@pytest.fixture(scope="session")
def cuda_golden(golden_folder):
    return k3x.load(golden_folder, device="cuda", dtype="float32")
