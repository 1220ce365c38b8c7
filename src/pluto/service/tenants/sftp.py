"""SFTP by OpenSSH: a tenant's account, its chroot, and the lines for sshd's configuration."""

import os
import pwd
import shutil
import stat
import subprocess
from pathlib import Path

from pluto.findings import Fault, UsageError
from pluto.service.home import SETTINGS, Home, write_config
from pluto.service.tenants.keys import TYPES
from pluto.service.tenants.tenant import INBOXES, Tenant, all_tenants

SERVICE_USER = "pluto"
ACCOUNT_COMMENT = "Pluto SFTP tenant"  # an account without this comment is never changed or deleted
SNIPPET = """\
# Written by `pluto tenant`. Include it from sshd_config, and reload sshd when the tenants change.
Match User {users}
    ChrootDirectory "{tenants}/%u"
    ForceCommand internal-sftp -u 007 -P symlink,hardlink
    AuthorizedKeysFile "{keys}/%u.keys"
    AuthenticationMethods publickey
    PubkeyAuthentication yes
    PubkeyAcceptedAlgorithms {types}
    PasswordAuthentication no
    KbdInteractiveAuthentication no
    DisableForwarding yes
    PermitTunnel no
    PermitTTY no
    PermitUserRC no
    # A dead connection would keep its upload open, and the picker waiting.
    ClientAliveInterval 30
    ClientAliveCountMax 4
Match all
"""


def snippet_file(home: Home) -> Path:
    return home.root / "sshd.conf"


def check_possible(tenant: Tenant) -> None:
    """Raise unless this tenant can be given an SFTP account."""
    if os.geteuid() != 0:
        raise UsageError("sftp_needs_root")
    if tenant.name == SERVICE_USER or (
        (found := _account(tenant.name)) and found.pw_gecos != ACCOUNT_COMMENT
    ):
        raise UsageError("sftp_account_taken", name=tenant.name)
    check_chroot(tenant.home)


def check_chroot(home: Home) -> None:
    """Raise unless only root can change the chroot and every folder above it, as sshd demands."""
    for folder in (home.tenant_settings, home.tenants, *home.tenants.parents):
        found = folder.stat()
        if found.st_uid != 0 or found.st_mode & 0o022:
            raise UsageError("sftp_chroot_unsafe", folder=folder)
    # sshd reads the keys as the tenant, who must be able to reach them.
    for folder in home.root.parents:
        if not folder.stat().st_mode & stat.S_IXOTH:
            raise UsageError("sftp_folder_closed", folder=folder)


def check_sshd(home: Home) -> Path:
    """Raise unless sshd's configuration puts each SFTP tenant in its chroot. Asking sshd needs root."""
    for name in sftp_tenants(home):
        answer = _run("sshd", "-T", "-C", f"user={name}")
        if f"chrootdirectory {_quoted(home.tenants)}/%u" not in answer.splitlines():
            raise UsageError("sftp_not_included", name=name, file=snippet_file(home))
    return snippet_file(home)


def sftp_tenants(home: Home) -> list[str]:
    return [tenant.name for tenant in all_tenants(home) if tenant.settings().sftp]


def add_account(tenant: Tenant) -> None:
    service = _service_user(tenant.home)
    if not _account(tenant.name):
        # The password * matches nothing, but unlike the default it does not lock the account against keys.
        _add_user(tenant.name, "--comment", ACCOUNT_COMMENT, "--password", "*")
    group = pwd.getpwnam(tenant.name).pw_gid
    layout = [(tenant.folder, 0, 0, 0o755), (tenant.folder / "in", 0, 0, 0o755)]
    layout += [(tenant.inbox(kind), service, group, 0o2770) for kind in INBOXES]
    layout += [(tenant.out, service, group, 0o2750), (tenant.private, service, 0, 0o700)]
    for folder, owner, its_group, mode in layout:
        os.chown(folder, owner, its_group)
        folder.chmod(mode)
    for folder in (tenant.home.root, tenant.home.tenants, tenant.home.tenant_settings):
        folder.chmod(0o755)  # whatever the umask was


def remove_account(tenant: Tenant) -> None:
    if os.geteuid() != 0:
        raise UsageError("sftp_needs_root")
    if (found := _account(tenant.name)) and found.pw_gecos == ACCOUNT_COMMENT:
        _run("userdel", tenant.name)


def write_snippet(home: Home) -> None:
    users = ",".join(sftp_tenants(home))
    tenants, keys = _quoted(home.tenants), _quoted(home.tenant_settings)
    text = SNIPPET.format(users=users, tenants=tenants, keys=keys, types=",".join(TYPES))
    write_config(snippet_file(home), text if users else "", 0o644)


def _quoted(path: Path) -> str:
    return str(path).replace("%", "%%")


def _service_user(home: Home) -> int:
    """The user id of `state`'s owner. If that is still root, first make an account and give it the folders."""
    if owner := home.state.stat().st_uid:
        return owner
    if not _account(SERVICE_USER):
        _add_user(SERVICE_USER, "--comment", "Pluto service")
    account = pwd.getpwnam(SERVICE_USER)
    readable, writable = [home.root / SETTINGS], [home.state]
    for tenant in all_tenants(home):
        readable.append(tenant.settings_file)
        writable += [*map(tenant.inbox, INBOXES), tenant.out, tenant.private]
    for path in readable:
        os.chown(path, -1, account.pw_gid)
    _run("chown", "-RhP", "--from=0", f"{account.pw_uid}:{account.pw_gid}", *map(str, writable))
    return account.pw_uid


def _account(name: str) -> pwd.struct_passwd | None:
    try:
        return pwd.getpwnam(name)
    except KeyError:
        return None


def _add_user(name: str, *options: str) -> None:
    common = (
        "--system",
        "--user-group",
        "--no-create-home",
        "--home-dir",
        "/",
        "--shell",
        "/usr/sbin/nologin",
    )
    _run("useradd", *common, *options, name)


def _run(program: str, *arguments: str) -> str:
    path = shutil.which(program) or f"/usr/sbin/{program}"
    done = subprocess.run([path, *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise Fault("system_error", cause=done.stderr.strip())
    return done.stdout
