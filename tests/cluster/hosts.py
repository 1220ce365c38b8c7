"""Hosts that deploy/install.sh sets up, each under a folder of its own, and that run what their units say."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from pluto.service.admin.status import latest_jobs
from pluto.service.home import Home
from pluto.service.ledger.database import open_database
from pluto.service.tenants.tenant import Tenant, add_tenant
from tests.cluster.roles import key_of, put
from tests.loopback import free_port
from tests.service.rig import ROOT, until

TOKEN = "a-token-for-the-tests"
NO_METADATA = {"AWS_EC2_METADATA_DISABLED": "true"}


def install(root, role, *options):
    words = [ROOT / "deploy" / "install.sh", role, "--root", root, "--venv", sys.prefix, *options]
    return subprocess.run(words, capture_output=True, text=True, check=False)


def as_systemd_would(unit):
    """A unit's command and environment."""
    text = "".join(file.read_text() for file in (unit, *unit.parent.glob(f"{unit.name}.d/*.conf")))
    words = [re.sub(r"([%$])\1", r"\1", word) for word in shlex.split(re.findall("ExecStart=(.*)", text)[-1])]
    lines = " ".join(re.findall("Environment=(.*)", text)).split()
    lines += shlex.split(Path(re.findall("EnvironmentFile=-?(.*)", text)[0]).read_text())
    return words, dict(line.split("=", 1) for line in lines)


class Host:
    def __init__(self, root, role, secrets, *options):
        self.root, self.processes = root, []
        (root / "tmp").mkdir(parents=True)
        (root / "secrets").write_text("".join(f"{name}={value}\n" for name, value in secrets.items()))
        done = install(root, role, "--secrets", root / "secrets", *options)
        assert done.returncode == 0, done.stderr
        self.units = sorted((root / "etc/systemd/system").glob("*.service"))

    def start(self):
        for words, variables in map(as_systemd_would, self.units):
            env = {"PATH": "/usr/bin:/bin", "TMPDIR": str(self.root / "tmp"), **NO_METADATA, **variables}
            with (self.root / "log").open("ab") as log:
                self.processes.append(
                    subprocess.Popen(words, env=env, cwd=self.root, stderr=log, start_new_session=True)
                )
        return self

    def pluto(self, *words):
        """As the operator types it on this host."""
        command, env = (
            [self.root / "usr/local/bin/pluto", *words],
            {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", **NO_METADATA},
        )
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

    def signal(self, number):
        """To its processes and their children."""
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, number)

    def stop(self):
        self.signal(signal.SIGKILL)
        while self.processes:
            self.processes.pop().wait()

    def lose(self):
        self.stop()
        shutil.rmtree(self.root)

    def events(self, event, **fields):
        lines = map(json.loads, (self.root / "log").read_text().split("\n")[:-1])
        return [line for line in lines if line.items() >= {"event": event, **fields}.items()]

    def ready(self):
        until(lambda: len(self.events("ready")) >= len(self.units))
        return self


class Cluster:
    """Its hosts are given the database's URL and a key for their role, and nothing else in common."""

    def __init__(self, folder, postgres, store, tables="", **settings):
        self.folder, self.postgres, self.store, self.hosts = folder, postgres, store, []
        self.database_url, self.converter_port = postgres.new_database(), free_port()
        usual = {
            "storage_url": "s3://pluto-{area}",
            "storage_endpoint": store.endpoint,
            "metrics_address": "",
        }
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in (usual | settings).items()]
        self._dead_converter = socket.socket()
        self._dead_converter.bind(("127.0.0.1", 0))  # and it never listens
        for port in (self._dead_converter.getsockname()[1], self.converter_port):
            tables += f'[[converters]]\nurl = "http://127.0.0.1:{port}"\n'
        (folder / "pluto.toml").write_text("".join(lines) + tables)
        (folder / "observer").mkdir()
        (folder / "observer" / "pluto.toml").write_text(f'database_url = "{self.database_url}"')
        self.database = open_database(Home.open(folder / "observer"))
        self.tenants = store.store(bucket="pluto-tenants")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for host in self.hosts:
            host.stop()
        self.database.dispose()
        self._dead_converter.close()

    def join(self, name, queues="mail,documents,feeds", role="worker", **variables):
        secrets = {
            "PLUTO_DATABASE_URL": self.database_url,
            "PLUTO_STORAGE_KEY_ID": key_of(role).key_id,
            "PLUTO_STORAGE_SECRET": key_of(role).secret,
            # Each host would otherwise spend seconds on the same postal index.
            **{name: os.environ[name] for name in ("PLUTO_CACHE_DIR",) if name in os.environ},
            **({"PLUTO_CONVERTER_TOKEN": TOKEN} if role == "worker" else {}),
        }
        options = ["--settings", self.folder / "pluto.toml", "--queues", queues]
        self.hosts.append(Host(self.folder / name, "worker", secrets | variables, *options))
        return self.hosts[-1].start()

    def join_converter(self):
        options = ["--", "--store", self.store.endpoint, "--listen", f"127.0.0.1:{self.converter_port}"]
        self.hosts.append(
            Host(self.folder / "converter", "converter", {"PLUTO_CONVERTER_TOKEN": TOKEN}, *options)
        )
        return self.hosts[-1].start()

    def add_tenant(self, host, name, **settings):
        add_tenant(tenant := Tenant(Home.open(host.root / "srv/pluto"), name), settings)
        return tenant

    def drop(self, tenant, kind, name, files):
        for file, content in sorted(files.items(), key=lambda pair: pair[0] == "job.toml"):
            put(self.tenants, f"{tenant}/in/{kind}/{name}/{file}", content)

    def jobs(self, tenant):
        return latest_jobs(self.database, None, tenant=tenant)
