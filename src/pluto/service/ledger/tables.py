"""The service's tables. They share a database with the queues, so one transaction covers both."""

import sqlalchemy as sa

FORMAT = 1

schema = sa.MetaData()
formats = sa.Table("pluto_format", schema, sa.Column("format", sa.Integer, primary_key=True))
# `records` explains the columns of these two.
jobs = sa.Table(
    "pluto_jobs",
    schema,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("tenant", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("order", sa.JSON, nullable=False),
    sa.Column("accepted", sa.Double, nullable=False, index=True),
    sa.Column("deadline", sa.Double, nullable=False),
    sa.Column("run", sa.Integer, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("has_source", sa.Boolean, nullable=False),
    sa.Column("scanned", sa.Boolean, nullable=False),
    sa.Column("summary", sa.JSON(none_as_null=True)),
    sa.Column("parcel", sa.Text),
    sa.Column("ended", sa.Double, index=True),
)
tasks = sa.Table(
    "pluto_tasks",
    schema,
    sa.Column("job", sa.Text, primary_key=True),
    sa.Column("run", sa.Integer, primary_key=True),
    sa.Column("stage", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("parts", sa.JSON, nullable=False),
    sa.Column("queue", sa.Text, nullable=False),
    sa.Column("posted", sa.Integer, nullable=False),
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("cause", sa.Text),
    sa.Column("queued", sa.Double, nullable=False),
    sa.Column("started", sa.Double),
    sa.Column("finished", sa.Double),
    sa.Column("edition", sa.Text, nullable=False),
    sa.Index("pluto_tasks_open", "finished", "job"),
)
# Totals for the metrics, which must outlive the jobs that they count.
totals = sa.Table(
    "pluto_totals",
    schema,
    sa.Column("metric", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("place", sa.Text, primary_key=True),
    sa.Column("cause", sa.Text, primary_key=True),
    sa.Column("total", sa.BigInteger, nullable=False),
)
# A row for each running `pluto serve`.
heartbeats = sa.Table(
    "pluto_heartbeats",
    schema,
    sa.Column("server", sa.Text, primary_key=True),
    sa.Column("time", sa.Double, nullable=False),
    sa.Column("queues", sa.JSON, nullable=False),
    sa.Column("storage", sa.Text, nullable=False),
)
# In a cluster, the settings of every host's tenants.
tenants = sa.Table(
    "pluto_tenants",
    schema,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("settings", sa.JSON, nullable=False),
    sa.Column("changed", sa.Double, nullable=False),
)
# The uploads in a bucket that a picker is taking.
claims = sa.Table(
    "pluto_claims",
    schema,
    sa.Column("tenant", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("objects", sa.JSON, nullable=False),
    sa.Column("accepted", sa.Double, nullable=False),
    sa.Column("entered", sa.Boolean, nullable=False),
    sa.Column("server", sa.Text, nullable=False),
)
