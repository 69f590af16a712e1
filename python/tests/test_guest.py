"""It shares the process with its caller."""

import _thread
import itertools
import signal
import threading

import pytest

from cpsolve import Model, Stopped


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A process that a shell starts in the background ignores it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.mark.parametrize("method", ["solve", "count", "unique", "candidates", "grade", "hints"])
def test_another_thread_runs_and_its_ctrl_c_is_raised(endless, method):
    model = Model(endless + "minimize mark[24]")
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(model, method)(time_limit=30)


def test_an_iterator_does_not_end_after_ctrl_c(endless):
    solutions = Model(endless + "minimize mark[24]").solutions(time_limit=30)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        next(solutions)
    with pytest.raises(Stopped):
        next(solutions)


def test_an_iterator_searches_only_when_it_is_asked():
    calls = []
    solutions = Model("var x[12] in 1..9; f(x)", constraints={"f": lambda xs: not calls.append(xs)}).solutions()
    assert len(list(itertools.islice(solutions, 3))) == 3
    before = len(calls)
    threading.Event().wait(0.2)
    assert len(calls) == before > 0


def test_threads_may_share_a_model():
    model, counts = Model("param n; var x[n] in 1..n; all_different(x)"), {}
    threads = [threading.Thread(target=lambda n=n: counts.update({n: model.count(n=n)})) for n in range(3, 7)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert counts == {3: 6, 4: 24, 5: 120, 6: 720}
