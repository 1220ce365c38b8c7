"""A real S3 server for tests: a throw-away SeaweedFS on loopback."""

import fcntl
import json
import os
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from pluto.findings import Fault
from pluto.pipeline.bucket import BucketStore, Credentials
from tests.loopback import free_port

VERSION = "4.09"  # 4.18 takes no file for 15 s after each start
INSTALLED = Path(__file__).resolve().parent.parent / "build" / f"seaweedfs-{VERSION}"
ADMIN = Credentials("admin", "admin-secret")
START_SECONDS = 90


def find_weed():
    """The program, from PATH or else from conda-forge. Without it a test is skipped, or fails under CI."""
    if found := shutil.which("weed"):
        return found
    weed = INSTALLED / "bin" / "weed"
    INSTALLED.parent.mkdir(exist_ok=True)
    with INSTALLED.with_name("seaweedfs.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # several test processes may want it at once
        if not weed.exists() and shutil.which("micromamba"):
            install = ["micromamba", "create", "-y", "-q", "-p", INSTALLED, "-c", "conda-forge"]
            subprocess.run([*install, f"seaweedfs={VERSION}"], check=True, timeout=600)
    if not weed.exists():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("needs SeaweedFS's `weed`, or micromamba to install it")
    return str(weed)


class Seaweed:
    """Use it in `with`. `identities` maps credentials to actions such as "Read:sources" or "List:work"."""

    def __init__(self, folder, buckets=("pluto",), identities=None):
        self.folder, self.buckets, self.process = Path(folder), buckets, None
        names = [
            f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
        ]
        self.ports = {name: free_port() for name in names}
        self.endpoint = f"http://127.0.0.1:{self.ports['s3.port']}"
        everybody = {ADMIN: ["Admin", "Read", "Write", "List"], **(identities or {})}
        entries = [
            {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}], "actions": list(actions)}
            for (key, secret), actions in everybody.items()
        ]
        (self.folder / "data").mkdir(parents=True, exist_ok=True)
        (self.folder / "keys.json").write_text(json.dumps({"identities": entries}))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def store(self, prefix="", bucket=None, credentials=ADMIN, cache=None):
        return BucketStore(
            endpoint=self.endpoint,
            bucket=bucket or self.buckets[0],
            credentials=credentials,
            cache=cache or self.folder / "cache" / prefix,
            prefix=prefix,
        )

    def start(self):
        """Returns once every bucket takes files. After `stop`, the address and the files are as before."""
        options = {
            "dir": self.folder / "data",
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 64,
            "master.peers": "none",
            "volume.max": 200,
            "s3.port.iceberg": 0,
            "s3.config": self.folder / "keys.json",
            **self.ports,
        }
        words = [
            find_weed(),
            "server",
            "-filer",
            "-s3",
            *(f"-{name}={value}" for name, value in options.items()),
        ]
        env = {"HOME": str(self.folder), "WEED_MASTER_VOLUME_GROWTH_COPY_1": "1"}  # not seven a bucket
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(words, cwd=self.folder, env=env, stdout=log, stderr=log)
        try:
            for bucket in self.buckets:
                self._await(self.store(bucket=bucket))
        except BaseException:
            self.stop()
            raise

    def stop(self):
        """As abruptly as a crash."""
        if self.process:
            self.process.kill()
            self.process.wait()

    def _await(self, store):
        """The administrator's first file makes the bucket."""
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(Fault):
                with store.create("ready") as file:
                    file.write(bytes(4096))
                return store.delete(["ready"])
            time.sleep(0.1)
        pytest.fail("SeaweedFS did not start:\n" + (self.folder / "log").read_text()[-2000:])
