"""Tells the files that desktops and office programs leave behind from a user's own."""

NAMES = (".ds_store", "thumbs.db", "desktop.ini", "__macosx")
STARTS = ("._", "~$", "~WRL", "~WRD", ".~lock.")  # macOS's resource forks; Office's and LibreOffice's locks


def is_litter(name: str) -> bool:
    return name.lower() in NAMES or name.startswith(STARTS)
