"""Takes scripts, and links to other files, out of an SVG drawing."""

import re
from pathlib import Path

from lxml import etree

from pluto.documents.formats.refusals import damaged
from pluto.documents.inside.omissions import Omissions

SVG, XLINK_SPACE = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
XLINK = f"{{{XLINK_SPACE}}}href"
CARRIED = re.compile(r"\s*(?:#|data:image/(?:png|jpe?g|gif|webp|bmp)[;,])")
OUTSIDE = re.compile(r"""@import[^;]*;?|url\(\s*+["']?+(?!#)[^)]*\)""", re.IGNORECASE)


def inert_svg(source: Path, omissions: Omissions) -> str:
    parser = etree.XMLParser(
        resolve_entities="internal", remove_pis=True, remove_comments=True, huge_tree=True
    )
    try:
        root = etree.fromstring(source.read_bytes(), parser)
    except etree.XMLSyntaxError:
        raise damaged(source) from None
    if not root.nsmap.get(root.prefix):
        root.set("xmlns", SVG)
    for element in list(root.iter(etree.Element)):
        name, parent = str(element.tag).rpartition("}")[2], element.getparent()
        address = element.attrib.pop("href", None) or element.attrib.pop(XLINK, None)
        element.attrib.pop(XLINK, "")
        if address and CARRIED.match(address):
            element.set(XLINK, address)  # LibreOffice knows only the older spelling
        elif address and name in ("image", "use"):
            omissions["linked_pictures_not_shown"] = ""
        for key, value in element.items():
            if key != XLINK:
                element.set(key, OUTSIDE.sub("none", value))
        if name == "style":
            element.text = OUTSIDE.sub("", element.text or "")
        elif (
            name == "switch"
        ):  # LibreOffice would draw nothing, where a drawing offers plain text in place of HTML
            element.tag = f"{{{SVG}}}g"
            choices = [one for one in element if not str(one.tag).endswith("foreignObject")]
            element[:] = [
                one for one in choices if not {"requiredExtensions", "systemLanguage"} & set(one.keys())
            ][:1]
        elif name in ("script", "foreignObject") and parent is not None:
            omissions["active_content_not_shown"] = ""
            parent.remove(element)
    etree.cleanup_namespaces(root, top_nsmap={"xlink": XLINK_SPACE})  # it goes by the prefix, too
    return etree.tostring(root, encoding="unicode")
