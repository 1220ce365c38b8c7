"""`pluto tenant`."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import click

from pluto.cli.init import home_option
from pluto.cli.options import lang_option
from pluto.findings import Lang, UsageError, phrase
from pluto.service.home import Home
from pluto.service.tenants import keys, sftp
from pluto.service.tenants.tenant import Tenant, add_tenant, find_tenant, new_tenant, remove_tenant

KEY_BYTES = 1 << 16


@click.group()
def tenant() -> None:
    """Manage the service's tenants and their SSH keys.

    \b
    Examples:
      pluto tenant add acme --home home
      pluto tenant add acme --sftp --key acme.pub --home /srv/pluto
      pluto tenant key add acme second.pub --home /srv/pluto
      pluto tenant list --home home
    """


@tenant.command()
@click.argument("name")
@home_option
@click.option("--sftp", "with_sftp", is_flag=True, help="Also make an SFTP account of this name. Needs root.")
@click.option(
    "--key", "given", multiple=True, metavar="KEY", help="A public key, or its file. Can be repeated."
)
@click.option("--plan", help="A plan of pluto.toml. [default: default]")
@click.option("--webhook", metavar="URL", help="Told of the end of each of this tenant's jobs.")
@lang_option
def add(
    name: str,
    root: Path,
    with_sftp: bool,
    given: tuple[str, ...],
    plan: str | None,
    webhook: str | None,
    lang: Lang,
) -> None:
    """Make a tenant's folders. For a tenant that exists, change what the options name."""
    new = new_tenant(Home.open(root), name)
    public = [one for text in given for one in keys.parse_keys(_key_text(text))]
    if with_sftp:
        sftp.check_possible(new)
    changes = {"plan": plan, "webhook_url": webhook}
    with _synced(new):
        add_tenant(new, {key: value for key, value in changes.items() if value is not None})
    click.echo(phrase("service.tenant_ready", lang, name=name, folder=new.folder))
    if public:
        keys.add_keys(new, public)
    if webhook:
        click.echo(phrase("service.webhook_secret", lang, file=new.settings_file))
    if with_sftp:
        sftp.add_account(new)
        add_tenant(new, {"sftp": True})
        sftp.write_snippet(new.home)
        click.echo(phrase("service.sftp_ready", lang, file=sftp.snippet_file(new.home)))
        if not keys.keys_of(new):
            click.echo(phrase("service.no_key", lang, name=name, home=root))


@tenant.command("list")
@home_option
def list_(root: Path) -> None:
    """List the tenants, with their plans and the fingerprints of their keys."""
    from pluto.service.tenants.tenant_table import known_tenants

    for one in known_tenants(Home.open(root)):
        settings = one.settings()
        click.echo(f"{one.name}  plan={settings.plan}{'  sftp' if settings.sftp else ''}")
        for public in keys.keys_of(one):
            click.echo(f"  {public.fingerprint} {public.comment}".rstrip())


@tenant.command()
@click.argument("name")
@home_option
@lang_option
def remove(name: str, root: Path, lang: Lang) -> None:
    """Remove a tenant, its account, its jobs and their sources. Its folder is set aside, not deleted."""
    from pluto.service.admin.control import JobControl
    from pluto.service.admin.status import latest_jobs

    home = Home.open(root)
    with _synced(Tenant(home, name)):
        old = find_tenant(home, name)
    control, had_sftp = JobControl(old.home), old.settings().sftp
    its_jobs = latest_jobs(control.database, None, tenant=name)
    if any(job.ended is None for job in its_jobs):
        raise UsageError("tenant_busy", name=name)
    if had_sftp:
        sftp.remove_account(old)
    for job in its_jobs:
        control.forget(job)
    folder = remove_tenant(old)
    control.tenant_table.forget(name)
    if had_sftp:
        sftp.write_snippet(old.home)
    click.echo(phrase("service.tenant_removed", lang, name=name, folder=folder or "-"))


@tenant.group()
def key() -> None:
    """Manage a tenant's Ed25519 and ECDSA public keys. A change needs no reload of sshd."""


@key.command("add")
@click.argument("name")
@click.argument("given", metavar="KEY")
@home_option
def add_key(name: str, given: str, root: Path) -> None:
    """Add KEY: a public key, its file, or - for standard input. Prints its fingerprint."""
    public = keys.parse_keys(_key_text(given))
    keys.add_keys(find_tenant(Home.open(root), name), public)
    click.echo("\n".join(one.fingerprint for one in public))


@key.command("remove")
@click.argument("name")
@click.argument("given", metavar="KEY")
@home_option
def remove_key(name: str, given: str, root: Path) -> None:
    """Remove KEY: a fingerprint, a comment, a public key or its file."""
    owner = find_tenant(Home.open(root), name)
    is_comment = given in (one.comment for one in keys.keys_of(owner))  # and may be a folder's name too
    gone = keys.remove_keys(owner, given if is_comment else _key_text(given))
    click.echo("\n".join(one.fingerprint for one in gone))


def _key_text(given: str) -> str:
    if given == "-":
        return keys.decoded(sys.stdin.buffer.read(KEY_BYTES))
    # Unlike Path, os.path takes a name of any length.
    if not os.path.exists(given) and not (given.endswith(".pub") and " " not in given):  # noqa: PTH110
        return given
    try:
        with Path(given).open("rb") as file:
            return keys.decoded(file.read(KEY_BYTES))
    except OSError as error:
        raise UsageError("input_unreadable", file=given, cause=error.strerror) from None


def _synced(one: Tenant) -> AbstractContextManager[None]:
    """Only a cluster keeps tenants in its database, whose library is slow to load."""
    if not one.home.is_cluster:
        return nullcontext()
    from pluto.service.tenants.tenant_table import synced_with_cluster

    return synced_with_cluster(one)
