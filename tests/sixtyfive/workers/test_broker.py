from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from queue import Empty
from threading import Event

import pytest
from kombu import Connection


def connect(folder):
    options = {"folder": str(folder), "polling_interval": 0.001}
    return Connection(transport="sixtyfive.workers.broker:Transport", transport_options=options)


def test_messages_keep_their_order_and_their_queue(tmp_path):
    with connect(tmp_path) as connection:
        one, other = connection.SimpleQueue("one"), connection.SimpleQueue("other")
        for number in range(3):
            one.put(number)
        assert (one.qsize(), other.qsize()) == (3, 0)
        assert [one.get_nowait().payload for _ in range(2)] == [0, 1]
        assert one.clear() == 1
        with pytest.raises(Empty):
            one.get_nowait()


def test_racing_readers_and_writers_lose_and_repeat_nothing(tmp_path):
    written = Event()

    def write(first):
        with connect(tmp_path) as connection, closing(connection.SimpleQueue("q")) as queue:
            for number in range(first, first + 100):
                queue.put({"number": number, "padding": "x" * 20_000})

    def read():
        numbers = []
        with connect(tmp_path) as connection, closing(connection.SimpleQueue("q")) as queue:
            while True:
                last_look = written.is_set()
                try:
                    message = queue.get_nowait()
                except Empty:
                    if last_look:
                        return numbers
                else:
                    numbers.append(message.payload["number"])
                    message.ack()

    with ThreadPoolExecutor(6) as pool:
        readers = [pool.submit(read) for _ in range(3)]
        try:
            list(pool.map(write, [0, 100, 200]))
        finally:
            written.set()
    assert sorted(n for reader in readers for n in reader.result()) == list(range(300))


def test_a_file_emptied_by_a_power_cut_is_passed_over(tmp_path):
    with connect(tmp_path) as connection:
        queue = connection.SimpleQueue("q")
        queue.put("whole")
        (tmp_path / "q" / "0.json").touch()
        assert queue.get_nowait().payload == "whole"
