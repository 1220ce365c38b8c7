"""Converters on other hosts, which hold no credentials: a worker sends them signed URLs."""

from pluto.documents.remote.client import RemoteConverter
from pluto.documents.remote.hosts import ConverterHost, host_health
from pluto.documents.remote.protocol import HostHealth, checked_token

__all__ = ["ConverterHost", "HostHealth", "RemoteConverter", "checked_token", "host_health"]
