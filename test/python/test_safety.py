"""Nothing that a program does with a sketch crashes the interpreter."""

import pytest
from pgsketch import Bloom, Hll


def test_threads_lose_no_item_while_others_read(program, kind):
    printed = program(f"""
        import pickle, sys, threading
        from decimal import Decimal
        sys.setswitchinterval(1e-6)
        kind = {kind.__name__}
        shared, alone = kind(), kind()

        def write(first):
            for start in range(first, 6000, 60):
                items = [Decimal(i % 150) for i in range(start, start + 20)]
                part = kind()
                part.update(items[:5])
                shared.__ior__(part)
                shared.update(each for each in items[5:-1])
                shared.add(items[-1])

        def read():
            for _ in range(50):
                repr(shared), shared.info(), pickle.dumps(shared)
                kind in (Topk, Sample) and shared.items()
                kind is Quantiles and shared.histogram()
                kind in (Bloom, Cuckoo) and Decimal(5) in shared

        threads = [threading.Thread(target=write, args=[first]) for first in (0, 20, 40)]
        threads += [threading.Thread(target=read) for _ in range(2)]
        for each in threads:
            each.start()
        for each in threads:
            each.join()
        alone.update(i % 150 for i in range(6000))
        print(shared == alone)
    """)
    assert printed == "True\n"


def test_an_iterator_may_change_the_sketch_that_reads_it(program):
    printed = program("""
        counts = Topk()

        def items():
            for i in range(1000):
                counts.__ior__(Topk())
                counts.add(str(-i))
                yield str(i)

        counts.update(items())
        print(counts.total())
    """)
    assert printed == "2000\n"


@pytest.mark.parametrize("item", ["1", "object()"])
def test_the_interpreter_may_end_while_a_daemon_thread_is_in_update(program, item):
    printed = program(f"""
        import sys, threading, time

        class Slow:
            def __iter__(self, sleep=time.sleep):
                try:
                    while True:
                        sleep(0.001)
                        yield {item}
                finally:
                    while True:
                        sleep(0.001)

        class Lingering:
            def __del__(self, sleep=time.sleep):
                sleep(0.05)

        sys.lingering = Lingering()
        threading.Thread(target=lambda: Hll().update(Slow()), daemon=True).start()
        time.sleep(0.02)
        print("ended")
    """)
    assert printed == "ended\n"


def test_a_signal_stops_an_endless_update(program):
    printed = program("""
        import itertools, signal
        signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        users = Hll()
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
            users.update(itertools.count())
        except KeyboardInterrupt:
            print(users.cardinality() > 0)
    """)
    assert printed == "True\n"


def test_running_out_of_memory_is_an_exception(program):
    printed = program("""
        import resource
        counts = Cms(epsilon=1e-6)
        counts.update(range(600_000))
        with open("/proc/self/statm") as sizes:
            used = int(sizes.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 80_000_000, -1))
        for work in (lambda: counts.update(range(700_000)), counts.info):
            try:
                work()
            except (MemoryError, RuntimeError) as error:
                print(str(error).splitlines()[0])
    """)
    assert printed == "out of memory\nthis cms was lost when memory ran out\n"


def test_an_object_with_no_sketch_is_refused(kind):
    bare = kind.__new__(kind)
    for use in (bytes, repr, lambda each: each.add(1), lambda each: kind() | each):
        with pytest.raises(TypeError, match=r"__init__ of this .* has not been called"):
            use(bare)


def test_one_sketch_cannot_pass_for_another():
    class Users(Hll):
        pass

    class Seen(Bloom):
        pass

    for sketch, other in [(Hll(), Bloom), (Users(), Seen)]:
        with pytest.raises(TypeError, match="layout differs"):
            sketch.__class__ = other
    for call in (
        lambda: Hll.add(Bloom(), 1),
        lambda: Hll.bounds(None),
        lambda: Hll.union_all([Bloom()]),
    ):
        with pytest.raises(TypeError):
            call()


def test_calls_leak_nothing(program):
    printed = program("""
        import resource, uuid
        from ipaddress import ip_address
        from datetime import UTC, datetime
        from decimal import Decimal

        def bytes_after(rounds):
            for _ in range(rounds):
                for item in Decimal("1.5"), uuid.uuid4(), datetime.now(UTC), ip_address(1), 1j:
                    sketch = Topk()
                    try:
                        sketch.update([item])
                        sketch.add(item, weight=2)
                    except TypeError:
                        pass
                    Topk.from_bytes(bytes(sketch | sketch)).items()
            with open("/proc/self/statm") as sizes:
                return int(sizes.read().split()[1]) * resource.getpagesize()

        before = bytes_after(100)
        print(bytes_after(5000) - before < 300_000)
    """)
    assert printed == "True\n"
