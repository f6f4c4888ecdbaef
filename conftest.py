"""The examples in docstrings take `import dendrostep as ds` for granted."""

import dendrostep
import pytest


@pytest.fixture(scope="session", autouse=True)
def _ds_in_examples(doctest_namespace):
    doctest_namespace["ds"] = dendrostep
