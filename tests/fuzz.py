"""Feeds one of our parsers mutated samples for a while. Usage: python -m tests.fuzz TARGET SECONDS [SEED]

A parser may refuse its input, but any other exception is a crash, whose input is kept in build/fuzz/.
"""

import base64
import csv
import gzip
import json
import random
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from PIL import Image

import pluto
from pluto.address.postal.estat import successors
from pluto.address.postal.files import read_file
from pluto.documents.formats.identify import identify
from pluto.documents.inside.texts import prepare_text
from pluto.feeds import FeedSettings
from pluto.feeds.reading import FieldNames, MalformedRecord, open_feed
from pluto.findings import Problem
from pluto.mail.lists import ListOptions, open_list, recipient_reader
from pluto.mail.postage import districts, rates
from pluto.mail.selection import read_stop_list
from pluto.tables import csv_line
from tests.address.postal import test_estat
from tests.documents import samples as documents
from tests.feeds import samples as feeds
from tests.mail.selection.deciding import analyzer
from tests.tables.vcards import SAME_PERSON

ROOT = Path(__file__).parent.parent
LIST = (ROOT / "examples/addresses.csv").read_text("utf-8")
SCRAPS = (
    *"\"'\n\r\t,;<>&{}\\\0　-ー－※()〒0９一十F",
    *"丁目 番地 様方 住所2 氏名 姓 名 〒(会社) 印刷 連名1".split(),
    *"年賀状 ○ × 喪中 仕入先名 担当者 会員番号 BEGIN:VCARD END:VCARD ADR: ;CHARSET= =E9 LABEL: AGENT:".split(),
    *"status <job> </job> <![CDATA[ ]]> <!-- --> &#0; \\ud800".split(),
    *"[ ] </item> <city> USD ドル 〇〇 歳以下 例外事由3号".split(),
    *"= # . 1e999 nan inf -1 0 ² [[element]] {氏名} <table> <td> <rt> colspan= =?utf-8?b? boundary= \x1b$B".split(),
)
CAMPAIGN = ROOT / "examples/campaign"
MEMBER = next(csv.DictReader((CAMPAIGN / "list.csv").read_text("utf-8").splitlines()))
ADJUSTMENT = '{"name": {"scale": 0.9, "x": -2}, "address": {"scale": 1.1}, "breaks": ["架空ハイツ"]}'
PICTURE = base64.b64encode(documents.RED).decode()
HTML = f"""<html><meta charset="utf-8"><style>p {{color: #123}}</style><p style="color: red"><ruby>見本<rp>(<rt>みほん
</ruby><table><tr><td colspan="2"><img width="20" src="data:image/png;base64,{PICTURE}"><select><option>甲</table>"""
TEXTS = {
    "txt": "見本\f次の頁\n",
    "csv": LIST,
    "md": f"# 題\n\n- [x] 済\n\n| 甲 | 乙 |\n|---|---|\n| 1 | 2 |\n\n{HTML}",
    "html": HTML,
    "svg": '<svg xmlns="http://www.w3.org/2000/svg"><switch><foreignObject/><use href="#a"/></switch><style/></svg>',
    "eml": f"""From: =?iso-2022-jp?b?GyRCOCtLXBsoQg==?= <a@example.com>\nSubject: =?utf-8?q?=E8=A6=8B?=
Content-Type: multipart/mixed; boundary="b"\n\n--b\nContent-Type: text/html; charset=utf-8\n\n{HTML}<img src="cid:1">
--b\nContent-Type: image/png\nContent-ID: <1>\nContent-Transfer-Encoding: base64\n\n{PICTURE}
--b\nContent-Disposition: attachment; filename*=utf-8''%E8%A6%8B.txt\n\na\n--b--\n""",
}


def address(path):
    code, _, text = path.read_bytes().decode(errors="ignore").partition(",")
    pluto.analyze(text, code)


def table(path):
    listing = open_list(path, ListOptions())
    read = recipient_reader(listing.mapping, ListOptions())
    listing.mapping.describe()
    for _, cells in listing.rows():
        read(cells)


def stop_list(path):
    read_stop_list(path, ["会員番号", "電話番号", "住所", "氏名"], analyzer())


def mergers(path):
    for rows in read_file(path):
        if isinstance(rows, list):
            list(successors(rows))


def ticket(path):
    pluto.Typesetter(ticket=path).render(MEMBER)


def card(path):
    cells = path.read_bytes().decode().split("|")
    campaign().render(dict(zip([*MEMBER, "調整"], cells, strict=False)))


@cache
def campaign():
    return pluto.Typesetter(ticket=CAMPAIGN / "job.toml", adjust_column="調整")


def postage(path):
    options = {"paper": "naga3", "discount": "kubun", "rates": path, "workers": 1}
    pluto.check([MEMBER], path.with_name("postage-out"), **options)


def text(path):
    kind, _, content = path.read_bytes().partition(b"|")
    if (kind := kind.decode()) in TEXTS:
        prepare_text(documents.write(path.with_name("text-content"), content), kind, 2000)


def feed(path):
    form, records = open_feed(path, FieldNames({}), FeedSettings())
    for record in records:
        with suppress(MalformedRecord):
            feeds.judged(form.parse(record))[0].pack()


def targets():
    """Name → the parser, and its samples."""
    rows = LIST.splitlines(keepends=True)
    lists = [LIST, "".join(rows[1:]), "名簿\n\n" + LIST.replace(",", "\t")]
    postings = [make(feeds.postings(1, 2, 3)) for make in (feeds.xml, feeds.table, feeds.json_lines)]
    linked = feeds.schema_org(
        hiringOrganization={"@id": "#a"}, jobLocation=["大阪府堺市、東京都港区", {"name": "横浜"}]
    )
    graph = {"@graph": [feeds.schema_org(), linked, {"@type": "Organization", "@id": "#a", "name": "架空"}]}
    postings += [make(feeds.postings(1, 2)) for make in (feeds.rss, feeds.json_array)]
    postings += [json.dumps(graph, ensure_ascii=False, indent=indent) for indent in (None, 1)]
    postings += [feeds.workbook([feeds.posting(), feeds.posting().values()])]
    files = [documents.docx("頁"), documents.pdf("頁"), documents.picture(Image.new("L", (9, 9)))]
    return {
        "address": (address, [",".join(row.split(",")[:2]) for row in rows[1:]]),
        "table": (table, [*lists, LIST.encode("cp932", "replace"), LIST.encode("utf-16")]),
        "vcard": (
            table,
            [*SAME_PERSON.values(), *(SAME_PERSON[name].decode() * 2 for name in ("apple", "4.0"))],
        ),
        "stop-list": (stop_list, [LIST, "会員番号,会社名,氏名,TEL\nA1,見本商事,架空 太郎,03-0000-0000\n"]),
        "districts": (districts.read_districts, ['局,郵便区番号\n甲,154\n乙,509-02\n丙,"060、06132"\n']),
        "rates": (postage, [rates.BUNDLED.read_text("utf-8")]),
        "mergers": (mergers, ["\n".join(map(csv_line, [test_estat.HEADER, *test_estat.ROWS]))]),
        "ticket": (ticket, [(CAMPAIGN / "job.toml").read_text("utf-8")]),
        "card": (card, ["|".join([*MEMBER.values(), ADJUSTMENT])]),
        "text": (text, [f"{kind}|{content}" for kind, content in TEXTS.items()]),
        "feed": (
            feed,
            [*postings, gzip.compress(postings[0].encode()), documents.zipped({"a": postings[0]})],
        ),
        "document": (
            identify,
            [*files, *(path.read_bytes() for path in ROOT.glob("../shared/data/documents/*"))],
        ),
    }


def mutate(sample, rng):
    for _ in range(rng.choice((1, 1, 2, 4, 10))):
        # Headers and directories lie at the ends of a file.
        start = rng.choice(
            (rng.randint(0, len(sample)), rng.randint(0, 80), max(0, len(sample) - rng.randint(0, 400)))
        )
        other = rng.randint(0, len(sample))
        scrap = rng.choice(SCRAPS) if isinstance(sample, str) else rng.randbytes(rng.randint(1, 4))
        new = rng.choice((scrap, scrap, sample[:0], sample[other : other + rng.randint(1, 30)]))
        sample = sample[:start] + new + sample[start + rng.choice((0, len(new), len(new), 1, 9, 9 * other)) :]
    return sample


def main(target, seconds, seed="1"):
    parse, samples = targets()[target]
    rng, crashes, runs = random.Random(int(seed)), Counter(), 0
    path = ROOT / "build/fuzz" / target
    path.parent.mkdir(parents=True, exist_ok=True)
    deadline = time.monotonic() + float(seconds)
    while time.monotonic() < deadline:
        data, runs = mutate(rng.choice(samples), rng), runs + 1
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        try:
            with suppress(Problem):
                parse(path)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{target}-{Path(frame.filename).stem}-{frame.lineno}"
            crashes[place] += 1
            if crashes[place] == 1:
                path.rename(path.with_name(place))
                traceback.print_exc()
    print(f"{target}: {runs:,} inputs, crashes: {dict(crashes) or 'none'}")
    return bool(crashes)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else f"{__doc__}Targets: {', '.join(targets())}")
