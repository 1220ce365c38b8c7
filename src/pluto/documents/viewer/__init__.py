"""`index.html`: one document's viewer, and a folder's list of documents."""

from pluto.documents.viewer.pages import ListedDocument, folder_page, viewer_files

__all__ = ["ListedDocument", "folder_page", "viewer_files"]
