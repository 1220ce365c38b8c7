"""The service's customers: their folders, settings, SSH keys and SFTP accounts."""
