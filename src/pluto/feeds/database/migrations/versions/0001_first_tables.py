"""Postings, changes and runs."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0001"
down_revision = None


def upgrade() -> None:
    key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    texts = ("title", "company", "url", "prefecture", "city", "postal_code", "workplace", "pay_unit")
    op.create_table(
        "feed_postings",
        *(sa.Column(name, key, primary_key=True) for name in ("source", "reference")),
        sa.Column("live", sa.Boolean, nullable=False),
        sa.Column("digest", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.Text) for name in texts),
        *(sa.Column(name, sa.BigInteger) for name in ("pay_min", "pay_max")),
        *(sa.Column(name, sa.Text) for name in ("pay_text", "employment_type")),
        sa.Column("expires_on", sa.Date),
        sa.Column("description", sa.Text),
        sa.Column("details", sa.JSON().with_variant(JSONB(), "postgresql"), nullable=False),
        sa.Column("posted_on", sa.Date),
    )
    number = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "feed_changes",
        sa.Column("seq", number, primary_key=True, autoincrement=False),
        *(sa.Column(name, key, nullable=False) for name in ("source", "reference")),
        sa.Column("action", sa.Text, nullable=False),
    )
    op.create_table(
        "feed_runs",
        *(sa.Column(name, key, primary_key=True) for name in ("source", "job")),
        sa.Column("accepted_at", sa.DateTime, nullable=False),
        sa.Column("partial", sa.Boolean, nullable=False),
        *(
            sa.Column(name, sa.BigInteger, nullable=False)
            for name in ("added", "changed", "unchanged", "expired")
        ),
    )
