"""The tables as they are today. `migrations/` brings a database to this state, and docs/feeds.md explains it."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

REVISION = "0002"
VERSION_TABLE = "feed_schema"

# Keys compare by their bytes, which is faster, and gives one order in both databases.
Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
metadata = sa.MetaData()

postings = sa.Table(
    "feed_postings",
    metadata,
    sa.Column("source", Key, primary_key=True),
    sa.Column("reference", Key, primary_key=True),
    sa.Column("live", sa.Boolean, nullable=False),
    sa.Column("digest", sa.BigInteger, nullable=False),
    sa.Column("title", sa.Text),
    sa.Column("company", sa.Text),
    sa.Column("url", sa.Text),
    sa.Column("prefecture", sa.Text),
    sa.Column("city", sa.Text),
    sa.Column("postal_code", sa.Text),
    sa.Column("workplace", sa.Text),
    sa.Column("pay_unit", sa.Text),
    sa.Column("pay_min", sa.BigInteger),
    sa.Column("pay_max", sa.BigInteger),
    sa.Column("pay_text", sa.Text),
    sa.Column("employment_type", sa.Text),
    sa.Column("expires_on", sa.Date),
    sa.Column("description", sa.Text),
    sa.Column("details", sa.JSON().with_variant(JSONB(), "postgresql"), nullable=False),
    sa.Column("posted_on", sa.Date),
)

changes = sa.Table(
    "feed_changes",
    metadata,
    sa.Column(
        "seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True, autoincrement=False
    ),
    sa.Column("source", Key, nullable=False),
    sa.Column("reference", Key, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
)

runs = sa.Table(
    "feed_runs",
    metadata,
    sa.Column("source", Key, primary_key=True),
    sa.Column("job", Key, primary_key=True),
    sa.Column("accepted_at", sa.DateTime, nullable=False),  # UTC
    sa.Column("partial", sa.Boolean, nullable=False),
    sa.Column("added", sa.BigInteger, nullable=False),
    sa.Column("changed", sa.BigInteger, nullable=False),
    sa.Column("unchanged", sa.BigInteger, nullable=False),
    sa.Column("expired", sa.BigInteger, nullable=False),
)

verdicts = sa.Table(
    "feed_verdicts",
    metadata,
    sa.Column("source", Key, primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("basis", sa.BigInteger, nullable=False),  # a hash of the code, rules and wages that judged
    sa.Column("count", sa.Integer, nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

pending = sa.Table(
    "feed_pending",
    metadata,
    sa.Column("source", Key, primary_key=True),
    sa.Column("job", Key, primary_key=True),
    sa.Column("first", sa.BigInteger, nullable=False),
    sa.Column("last", sa.BigInteger, nullable=False),
    sa.Column("partial", sa.Boolean, nullable=False),
)
