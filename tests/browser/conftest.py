import os

import pytest

from tests.browser.driver import CHROMIUM, Visitor, chromium, server


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with chromium() as found:
        yield found


@pytest.fixture(scope="session")
def address(browser):
    with server() as (found, _):
        yield found


@pytest.fixture
def visitor(browser, address):
    own = Visitor(browser, address)
    yield own
    own.context.close()
    assert own.errors == []
    assert [
        url for url in own.requests if not url.removeprefix("blob:").startswith((address, "data:"))
    ] == []
