"""Delivery happens once, whatever is repeated."""

from pluto.pipeline import FolderStore
from pluto.service.home import Home
from pluto.service.outbox.folder import FolderOutbox
from pluto.service.tenants.tenant import Tenant, add_tenant


def test_a_late_attempt_neither_repeats_nor_undoes_a_delivery(tmp_path):
    add_tenant(tenant := Tenant(Home.create(tmp_path), "acme"), {})
    outbox, summary = FolderOutbox(tenant), tenant.out / "job" / "summary.json"
    first, second = (outbox.assemble("job", FolderStore(tmp_path), [], text) for text in (b"1", b"2"))
    assert not any(tenant.out.iterdir())
    for parcel, expected in ((first, b"1"), (second, b"2"), (first, b"2"), (second, b"2")):
        outbox.hand_over("job", parcel)
        assert summary.read_bytes() == expected
    outbox.remove("job")
    outbox.hand_over("job", second)
    assert not any(tenant.out.iterdir())
    assert outbox.parcels() == {}
