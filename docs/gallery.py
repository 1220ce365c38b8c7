"""Draws the pictures of the README, papers.md and typography.md. Run it from anywhere: python docs/gallery.py"""

from collections.abc import Iterator, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pypdfium2
from msgspec.structs import replace
from PIL import Image, ImageChops

import pluto
from pluto.findings import Level
from pluto.layout import Addressee, Design
from pluto.layout.paper.stock import bundled_papers
from pluto.layout.piece import Drawing
from pluto.layout.text.postal_code import outline
from pluto.mail.picture_files import on_disk
from pluto.pdf import Item, Press
from pluto.pdf.drawings import drawn

IMAGES = Path(__file__).with_name("images")
EXAMPLES = Path(__file__).parents[1] / "examples"
WIDTH, GAP = 1500, 10


def to(code: str, place: str, lot: str, line2: str = "", **more: Any) -> Addressee:
    barcode = code.replace("-", "") + lot.replace("丁目", "-")
    return Addressee(code, place + lot, line2, len(place), **{"honorific": "様", "barcode": barcode} | more)


EASY = to("154-0023", "東京都世田谷区若林", "1-2-3", name="架空 太郎")
FAMILY = to(
    "104-0061",
    "東京都中央区銀座",
    "4丁目12-21",
    "コーポ架空（Ａ棟）1F",
    name="髙見本 一郎",
    joint=(("花子", "様"), ("翔太", "様")),
)
BUSINESS = to(
    "100-0005",
    "東京都千代田区丸の内",
    "1-9-2",
    "Sample Tower ABC館 B1F",
    company="株式会社架空商事21",
    department="営業本部 第一営業部",
    title="部長",
    name="架空 𠮷之助",
)
UNIT = to(
    "060-0906",
    "北海道札幌市東区北六条東",
    "4丁目1",
    "見本ホテル気付",
    company="架空株式会社",
    department="総務部",
    honorific="御中",
)
HARD = to(
    "602-0855",
    "京都府京都市上京区河原町通今出川下る二筋目栄町",
    "123-4",
    "グランドメゾン架空ステーションタワーレジデンス・イーストウイング1203",
    company="一般社団法人架空見本国際文化交流振興協会",
    department="経営企画本部デジタルトランスフォーメーション推進部",
    title="代表取締役副社長執行役員",
    name="架空小路 見本左衛門",
)
SENDER = {
    "sender_postal_code": "100-0014",
    "sender_address": "東京都千代田区永田町1-2-3",
    "sender_name": "見本 花子",
}
MAIL_HOUSE = SENDER | {
    "sender_name": "",
    "sender_company": "見本印刷株式会社",
    "barcode": True,
    "postage": "betsunou",
    "postage_office": "銀座局",
}


def page(recipients: Sequence[Addressee], height: int, **options: Any) -> Image.Image:
    """The first page of a job, with the stock's frames drawn in."""
    press, out = Press(Design(black="gray", **options), partial(on_disk, None)), BytesIO()
    pieces = [press.composer.compose(recipient) for recipient in recipients]
    if held := [found for piece in pieces for found in piece.findings if found.level >= Level.ERROR]:
        raise SystemExit(f"{options}: {held}")
    press.write(
        out, [Item(press.fragment(piece), n, "15400") for n, piece in enumerate(pieces, 1)], frames=True
    )
    return rendered(out.getvalue(), height)


def rendered(pdf: bytes, height: int, number: int = 1) -> Image.Image:
    sheet = pypdfium2.PdfDocument(pdf)[number - 1]
    picture: Image.Image = sheet.render(scale=2 * height / sheet.get_height()).to_pil().reduce(2)
    return picture


def samples(height: int) -> Iterator[Image.Image]:
    """The first card of each example with both its sides, on stock with its red frames."""
    for name, paper in (("nenga", "nenga"), ("campaign", "hagaki")):
        with TemporaryDirectory() as out:
            pluto.typeset(
                EXAMPLES / name / "list.csv", out, ticket=EXAMPLES / name / "job.toml", black="gray"
            )
            pdf = Path(out, "pages-0001.pdf").read_bytes()
        press, stock = Press(Design(paper=paper), partial(on_disk, None)), BytesIO()
        places = press.composer.places
        red = outline(places.code) + (outline(places.sender_code, 0.15, 0.15) if name == "nenga" else [])
        press.write(stock, [Item(drawn(Drawing(strokes=red, ink="red")).encode(), 1)])
        yield ImageChops.multiply(rendered(pdf, height), rendered(stock.getvalue(), height))
        yield rendered(pdf, height, 2)


def both_ways(paper: str, height: int, **options: Any) -> Iterator[Image.Image]:
    """An easy and a hard recipient in each direction."""
    for direction, side in bundled_papers()[paper].orientations.items():
        tall = height if side.size[1] > side.size[0] or paper == "oufuku" else round(height * 0.52)
        yield page([EASY], tall, paper=paper, direction=direction, **SENDER)
        yield page([HARD], tall, paper=paper, direction=direction, **options)


def save(name: str, pictures: Sequence[Image.Image], quality: int = 70) -> None:
    places, x, y, row = [], GAP, GAP, 0
    for picture in pictures:
        if x + picture.width + GAP > WIDTH:
            x, y, row = GAP, y + row + GAP, 0
        places.append((x, y))
        x, row = x + picture.width + GAP, max(row, picture.height)
    right = max(left + picture.width for (left, _), picture in zip(places, pictures, strict=True))
    sheet = Image.new("RGB", (right + GAP, y + row + GAP), "#e4e4e4")
    for place, picture in zip(places, pictures, strict=True):
        sheet.paste(picture, place)
    sheet.save(IMAGES / f"{name}.webp", quality=quality, method=6)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    save("readme", list(samples(500)), quality=92)
    marked = MAIL_HOUSE | {"marks": ("親展", "請求書在中")}
    everyone = [EASY, FAMILY, BUSINESS, UNIT, HARD]
    labels = [name for name, paper in bundled_papers().items() if paper.labels]
    save(
        "gallery-cards",
        [
            *both_ways("hagaki", 530, **MAIL_HOUSE),
            *both_ways("nenga", 530, **SENDER),
            *both_ways("oufuku", 265, **MAIL_HOUSE),
        ],
    )
    save(
        "gallery-envelopes",
        [
            *both_ways("naga3", 700, **marked),
            *both_ways("naga4", 700, **marked),
            *both_ways("kaku2", 500, **marked),
        ],
    )
    save("gallery-western", [*both_ways("you2", 500, **marked), *both_ways("younaga3", 460, **marked)])
    sheets = [page([recipient], 510, paper="window", barcode=True, **SENDER) for recipient in (EASY, HARD)]
    sheets += [page(everyone * 5, 510, paper=name, barcode=True, start_position=2) for name in labels]
    save("gallery-sheets", [*sheets, page(everyone[:4], 510, n_up=4, numbered=True, **MAIL_HOUSE)])
    styles: list[dict[str, Any]] = [
        {"numerals": "tens", "dash": "no"},
        {"numerals": "arabic"},
        {"font": "gothic"},
    ]
    cards = [
        page([recipient], 530) for recipient in (BUSINESS, UNIT, HARD, replace(EASY, line2="寮101"), FAMILY)
    ]
    save("gallery-typography", cards + [page([FAMILY], 530, **style) for style in styles])


if __name__ == "__main__":
    main()
