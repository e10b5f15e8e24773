"""The Chromium that is on PATH, kept off the network."""

import shutil
from contextlib import contextmanager

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def executable():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def launched():
    # Imported late, so that the other tests are collected without it.
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable(), args=QUIET)
