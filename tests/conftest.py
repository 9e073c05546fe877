"""On a device without doubles, a test that asks for them is skipped."""

import pytest

REFUSAL = "cannot compute in float64"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed and REFUSAL in report.longreprtext and lacks_doubles():
        report.outcome = "skipped"
        report.longrepr = str(item.path), item.location[1] + 1, f"{item.name} asks for float64"
    return report


def lacks_doubles():
    from precision import HAS_FLOAT64  # Importing it opens the device.

    return not HAS_FLOAT64
