"""Real processes that start at once, since each is forked from one that has done the imports."""

import gc
import multiprocessing
import os
from contextlib import contextmanager

import pymap.main  # noqa: F401
import pytest  # noqa: F401

import dealer.cli.cards
import dealer.cli.mail
import dealer.cli.serve  # noqa: F401
from dealer.letters.render import templates

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload([__name__])

for name in templates.list_templates():
    templates.get_template(name)


@contextmanager
def forked(job, *arguments, log=os.devnull):
    """Runs a function in a process that is killed afterwards. Its stderr goes to the file `log`."""
    process = FORKS.Process(target=_run, args=(job, arguments, log))
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


def _run(job, arguments, log):
    gc.freeze()  # Or a collection would copy every page that is shared with the parent.
    os.dup2(os.open(log, os.O_WRONLY), 2)
    job(*arguments)
