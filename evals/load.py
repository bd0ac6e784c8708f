"""Many users at once against `daydraft serve --workers 2` on PostgreSQL, all on loopback.

    python -m evals.load [--users 50] [--seconds 60] [--pause 0]

It starts its own PostgreSQL with the default settings, and a stand-in model that answers after 2 s. Each
user has the sample week and goes round: plan, accept, show, revise, reopen. Only plan and revise call the
model. One more user only accepts and reopens, first alone and then among the others. The exit code is 1 on
any error, if the slowest 1% of the turns that call no model took as long as a model call, or if the
server's memory grew by more than a tenth in the second half of the run.
"""

import argparse
import http.client
import itertools
import json
import os
import socket
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles

import psutil

from daydraft.domain.time.clock import parse_instant
from daydraft.services import Library
from daydraft.store import Store, tokens
from tests.support.endpoint import Endpoint
from tests.support.postgres import Cluster

NOW = "2026-05-11T08:30:00"
MODEL_SECONDS = 2
SLOW = ("plan", "revise")


class User:
    def __init__(self, store, name, port):
        Library(store, name, parse_instant(NOW)).load_sample("en")
        secret = tokens.create(store, name)[1]
        self._headers = {"authorization": f"Bearer {secret}", "content-type": "application/json"}
        self._port, self.turns, self.errors = port, [], []

    def turn(self, action, **fields):
        started = time.monotonic()
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)) as connection:
                connection.request(
                    "POST", "/api/turn", json.dumps({"action": action, **fields}), self._headers
                )
                result = json.load(connection.getresponse())
        except (OSError, ValueError, http.client.HTTPException) as error:
            result = {"error": repr(error)}
        if result["error"] or (action in SLOW and result["engine"] != "model"):
            self.errors.append(f"{action}: {result['error'] or result['warnings']}")
        self.turns.append((action, (time.monotonic() - started) * 1000))
        return result

    def go_round(self, stop, pause):
        steps = (
            ("plan", {"planning_brief": {"raw_text": "a steady day"}}),
            ("accept", {"card_ids": ["c1"]}),
            ("show", {}),
            ("revise", {"latest_user_instruction": "put the last one first"}),
            ("reopen", {"card_ids": ["c1"]}),
        )
        for action, fields in itertools.cycle(steps):
            self.turn(action, **fields)
            if stop.wait(pause):
                return

    def decide(self, rounds, stop):
        """The times of accepts and reopens, with a breath between them."""
        self.turns.clear()
        for action in itertools.islice(itertools.cycle(("accept", "reopen")), rounds):
            self.turn(action, card_ids=["c1"])
            if stop.wait(0.1):
                break
        return [took for _, took in self.turns]


@contextmanager
def serving(database, endpoint):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    ours = ("DAYDRAFT_", "LANGSMITH_", "LANGCHAIN_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    environment |= endpoint.environment | {"DAYDRAFT_DB": database, "DAYDRAFT_NOW": NOW}
    command = [Path(sys.executable).with_name("daydraft"), "serve", "--workers", "2", "--require-tokens"]
    with subprocess.Popen([*command, "--port", str(port)], env=environment) as server:
        try:
            while not _is_healthy(port):
                if server.poll() is not None:
                    raise RuntimeError("The server did not start.")
                time.sleep(0.2)
            yield port, psutil.Process(server.pid)
        finally:
            server.terminate()


def _is_healthy(port):
    with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/api/health")
        return connection.getresponse().status == 200
    return False


def watch(server, store, seconds):
    """Once a second: the server's memory in MiB, and its connections to the database."""
    samples, end = [], time.monotonic() + seconds
    others = "SELECT count(*) - 1 FROM pg_stat_activity WHERE application_name = 'daydraft'"
    while time.monotonic() < end:
        time.sleep(1)
        memory = sum(process.memory_info().rss for process in [server, *server.children()]) / 2**20
        with store.transaction() as connection:
            samples.append((memory, connection.exec_driver_sql(others).scalar()))
    return samples


def cpu_seconds(server):
    return sum(sum(worker.cpu_times()[:2]) for worker in server.children())


def p99(times):
    return quantiles(times, n=100, method="inclusive")[-1]


def spread(times):
    return f"p50 {median(times):,.0f} ms, p99 {p99(times):,.0f} ms ({len(times):,} turns)"


def run(count, seconds, pause):
    with (
        Cluster() as cluster,
        Endpoint(delay=MODEL_SECONDS) as endpoint,
        serving(cluster.url, endpoint) as (port, server),
        closing(Store(cluster.url)) as store,
        ThreadPoolExecutor(count + 1) as pool,
    ):
        bystander, *users = (User(store, f"user {number}", port) for number in range(count + 1))
        stop = threading.Event()
        # So that each worker has most likely loaded its model client before the clock starts.
        list(pool.map(bystander.turn, ["plan"] * 16))
        alone = bystander.decide(40, stop)
        started, used = time.monotonic(), cpu_seconds(server)
        among = pool.submit(bystander.decide, None, stop)
        try:
            running = []
            for user in users:
                running.append(pool.submit(user.go_round, stop, pause))
                time.sleep(MODEL_SECONDS / count)
            samples = watch(server, store, seconds)
        finally:
            stop.set()
        for future in running:
            future.result()
        elapsed, among, used = time.monotonic() - started, among.result(), cpu_seconds(server) - used
    return report(users, bystander, alone, among, samples, elapsed, used)


def report(users, bystander, alone, among, samples, elapsed, cpu):
    times = defaultdict(list)
    for action, took in (turn for user in users for turn in user.turns):
        times[action in SLOW].append(took)
    errors = Counter(error for user in (*users, bystander) for error in user.errors)
    total = len(times[True]) + len(times[False])
    memory = [used for used, _ in samples]
    half, last = memory[len(memory) // 2], memory[-1]
    print(f"{len(users)} users, {total:,} turns in {elapsed:.0f} s: {total / elapsed:.1f} a second")
    print(f"Errors: {errors.total()}", *(f"  {n} x {error}" for error, n in errors.most_common(5)), sep="\n")
    print(f"With a {MODEL_SECONDS} s model call: {spread(times[True])}")
    print(f"With none: {spread(times[False])}")
    print(f"One more user's decisions, alone: {spread(alone)}; among the others: {spread(among)}")
    print(f"Server memory: {memory[0]:.0f} MiB at the start, {half:.0f} halfway, {last:.0f} at the end")
    print(f"Workers' CPU: {cpu / (total + len(among)) * 1000:.0f} ms a turn, {cpu / elapsed:.2f} cores")
    print(f"Most database connections: {max(connections for _, connections in samples)}")
    return not errors and p99(times[False]) < MODEL_SECONDS * 1000 and last <= 1.1 * half


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--users", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--pause", type=float, default=0, help="Seconds between a user's turns.")
    given = parser.parse_args()
    sys.exit(not run(given.users, given.seconds, given.pause))


if __name__ == "__main__":
    main()
