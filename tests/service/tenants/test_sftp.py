"""A real sshd and sftp client, in a mount namespace with its own /etc, /run and /srv."""

import ctypes
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from pluto.cli.main import pluto as commands
from pluto.findings import Problem
from pluto.service.home import Home
from pluto.service.tenants.sftp import check_sshd
from tests.jobs import command_in_process as pluto
from tests.loopback import free_port
from tests.service.rig import FORKS, until

HOME = "/srv/pluto"
PRIVATE_MOUNTS = """
for place in /srv /run /var/log; do mount -t tmpfs -o mode=755 none $place; done
cp -a /etc /run/etc; mount --bind /run/etc /etc; mkdir /run/sshd
echo ready; exec cat
"""
SETTINGS = {"PLUTO_METRICS_ADDRESS": "", "PLUTO_SCAN_SECONDS": "0.1", "PLUTO_WORKERS": "1"}
LIST = "氏名,郵便番号,住所\n架空 太郎,100-0005,東京都千代田区丸の内1-9-1\n"


def enter(holder):
    """Moves this process, which is a fork and so has Pluto imported, into the holder's mount namespace."""
    assert ctypes.CDLL(None).setns(os.open(f"/proc/{holder}/ns/mnt", os.O_RDONLY), 0) == 0


def work(holder):
    enter(holder)
    os.environ.update(SETTINGS)
    commands(["serve", "--home", HOME, "--queues", "mail,delivery"])


def init_privately():
    usual = os.umask(0o077)
    assert pluto("init", HOME).returncode == 0
    os.umask(usual)


def ask_sshd():
    try:
        check_sshd(Home.open(Path(HOME)))
    except Problem as problem:
        return problem.message("en")
    return None


class Machine:
    def __init__(self, holder, folder):
        self.enter, self.folder, self.port = ["nsenter", "-t", str(holder.pid), "-m"], folder, free_port()
        self.holder, self.started = holder.pid, [holder]
        self.inside = ProcessPoolExecutor(1, FORKS, enter, (holder.pid,))

    def call(self, function, *arguments):
        return self.inside.submit(function, *arguments).result()

    def run(self, *command, text=None):
        words = [*self.enter, *map(str, command)]
        return subprocess.run(words, input=text, capture_output=True, text=True, timeout=90, check=False)

    def pluto(self, *arguments):
        return self.call(pluto, *arguments, "--home", HOME)

    def start(self, *command):
        self.started.append(subprocess.Popen([*self.enter, *map(str, command)]))

    def client(self, key):
        options = [f"Port={self.port}", "IdentitiesOnly=yes", "IdentityAgent=none", "BatchMode=yes"]
        options += ["StrictHostKeyChecking=no", f"UserKnownHostsFile={self.folder}/known"]
        options += ["KexAlgorithms=curve25519-sha256"]  # the default takes a tenth of a second
        return ["-F", "none", "-i", self.folder / key, *(f"-o{option}" for option in options)]

    def sftp(self, batch, key="ed25519", user="acme"):
        return self.run("sftp", *self.client(key), "-b", "-", f"{user}@127.0.0.1", text=batch)


@pytest.fixture(scope="module")
def machine(program, tmp_path_factory):
    sshd, folder = program("sshd"), tmp_path_factory.mktemp("sftp")
    if os.geteuid() or subprocess.run([program("unshare"), "-m", "true"], check=False).returncode:
        pytest.skip("needs root and a mount namespace, to make accounts that the machine never sees")
    command = ["unshare", "-m", "--propagation", "private", "sh", "-ec", PRIVATE_MOUNTS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"ready\n"
        machine = Machine(holder, folder)
        try:
            for name in ("host", "ed25519", "ecdsa", "rsa", "beta"):
                kind = name if name in ("ecdsa", "rsa") else "ed25519"
                size = ["-b", "1024"] if kind == "rsa" else []
                machine.run("ssh-keygen", "-q", "-t", kind, *size, "-N", "", "-f", folder / name)
            machine.call(init_privately)
            for tenant, key in (("acme", "ed25519"), ("beta", "beta")):
                done = machine.pluto("tenant", "add", tenant, "--sftp", "--key", folder / f"{key}.pub")
                assert done.returncode == 0, done.stderr
            config = (
                f"ListenAddress 127.0.0.1:{machine.port}\nHostKey {folder}/host\nPidFile none\n"
                f"Subsystem sftp internal-sftp\nAllowUsers acme beta\nMatch User nobody\nBanner none\n"
            )
            machine.run("tee", "/etc/ssh/sshd_config", text=config)
            machine.before_the_include = machine.call(ask_sshd)
            machine.run("tee", "-a", "/etc/ssh/sshd_config", text=f"Match all\nInclude {HOME}/sshd.conf\n")
            machine.start(sshd, "-D", "-e")
            until(lambda: machine.sftp("pwd").returncode == 0)
            yield machine
        finally:
            machine.inside.shutdown()
            for process in reversed(machine.started):
                process.kill()
                process.wait()


@pytest.fixture
def service(machine):
    """The picker has the account and the capabilities that its unit gives it."""
    account = ["setpriv", "--reuid=pluto", "--regid=pluto", "--clear-groups"]
    account += [f"--{kind}-caps=+dac_override,+lease" for kind in ("inh", "ambient")]
    serve = [sys.executable, "-B", "-m", "pluto", "serve", "--home", HOME, "--queues", "picker"]
    machine.start(*account, "env", *map("=".join, SETTINGS.items()), *serve)
    picker, worker = machine.started[-1], FORKS.Process(target=work, args=(machine.holder,))
    worker.start()
    yield
    picker.kill()
    worker.kill()
    worker.join()


def test_from_the_upload_to_the_pdf(machine, service):
    (listing := machine.folder / "list.csv").write_text(LIST)
    listing.chmod(0o600)
    (ticket := machine.folder / "job.toml").write_text("barcode = true")
    upload = f"mkdir in/mail/cards\nput -p {listing} in/mail/cards/\nput {ticket} in/mail/cards/"
    assert machine.sftp(upload).returncode == 0
    until(lambda: any(Path(f"/proc/{machine.holder}/root{HOME}/tenants/acme/out").iterdir()))
    assert machine.sftp("ls out/*/summary.json").returncode == 0
    assert machine.sftp(f"get out/*/pages-0001.pdf {machine.folder}/").returncode == 0
    assert (machine.folder / "pages-0001.pdf").read_bytes().startswith(b"%PDF")
    assert machine.sftp("rm out/*/summary.json").returncode != 0
    assert machine.sftp("ls /../acme", "beta", "beta").returncode != 0
    assert machine.sftp("ls out/*/summary.json", "beta", "beta").returncode != 0


@pytest.mark.parametrize(
    "batch",
    [
        "mkdir x",
        "mkdir in/x",
        "mkdir out/x",
        "mkdir .pluto/x",
        "rmdir in/feeds",
        "ln -s /out in/mail/x",
        "ln in/feeds/.a in/feeds/.b",
    ],
)
def test_only_the_inboxes_take_files_and_no_links(machine, batch):
    done = machine.sftp(f"put {machine.folder}/host.pub in/feeds/.a\n{batch}")
    assert done.returncode != 0
    assert batch in done.stdout
    assert "Permission denied" in done.stderr or "does not support hardlink" in done.stderr


def test_no_shell_forwarding_or_password(machine):
    assert (
        "sftp connections only"
        in machine.run("ssh", *machine.client("ed25519"), "acme@127.0.0.1", "echo hi", text="").stdout
    )
    forward = machine.run(
        "ssh", *machine.client("ed25519"), "-W", f"127.0.0.1:{machine.port}", "acme@127.0.0.1", text=""
    )
    assert "administratively prohibited" in forward.stderr
    assert "Permission denied (publickey)" in machine.sftp("pwd", "beta").stderr


def test_keys_come_and_go_and_rsa_never_works(machine):
    folder = machine.folder
    fingerprint = machine.pluto("tenant", "key", "add", "acme", folder / "ecdsa.pub").stdout.strip()
    assert fingerprint == machine.run("ssh-keygen", "-lf", folder / "ecdsa.pub").stdout.split()[1]
    assert machine.sftp("pwd", "ecdsa").returncode == 0
    machine.pluto("tenant", "key", "remove", "acme", fingerprint)
    assert machine.sftp("pwd", "ecdsa").returncode != 0
    assert "key_type" in machine.pluto("tenant", "key", "add", "acme", folder / "rsa.pub").stderr
    machine.run("tee", "-a", f"{HOME}/tenants.d/beta.keys", text=(folder / "rsa.pub").read_text())
    assert machine.sftp("pwd", "rsa", "beta").returncode != 0


def test_the_doctor_asks_sshd_whether_the_snippet_is_included(machine):
    assert "does not cover the tenant acme" in machine.before_the_include
    assert machine.call(ask_sshd) is None


def test_a_home_whose_keys_sshd_could_not_read_is_refused(machine):
    machine.run("chmod", "700", "/srv")
    refusal = machine.pluto("tenant", "add", "acme", "--sftp").stderr
    machine.run("chmod", "755", "/srv")
    assert "sftp_folder_closed" in refusal


def test_only_accounts_of_tenants_are_touched(machine):
    assert "sftp_account_taken" in machine.pluto("tenant", "add", "daemon", "--sftp").stderr
    machine.pluto("tenant", "add", "gone", "--sftp")
    assert machine.run("id", "gone").returncode == 0
    assert machine.pluto("tenant", "remove", "gone").returncode == 0
    assert machine.run("id", "gone").returncode != 0
