import matplotlib.pyplot as plt
import pytest


@pytest.fixture(autouse=True)
def close_figures():
    plt.close("all")  # a docstring's example may have left one
    yield
    plt.close("all")
