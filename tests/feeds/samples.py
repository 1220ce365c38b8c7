"""Made-up postings in each format, and a board to send them to."""

import csv
import io
import json
from datetime import date
from functools import cache
from itertools import count

from pluto.api.feeds import ingest
from pluto.feeds import FeedSettings
from pluto.feeds.database.connection import FeedDatabase
from pluto.feeds.database.queries import changes_since, live_postings
from pluto.feeds.reading import FieldNames, open_feed
from pluto.feeds.rules import Batch, Judge, read_rules

TODAY = "2026-12-25"


def posting(reference="A1", **changed):
    return {
        "referencenumber": str(reference),
        "title": "販売スタッフ",
        "company": "架空商事株式会社",
        "url": "https://jobs.example.com/?a=1&b=2",
        "state": "東京都",
        "city": "渋谷区",
        "salary": "時給1,300円～",
        "jobtype": "アルバイト",
        "description": '<p>髙級品の"接客", 品出し。</p>\n<p>シフト制、契約期間1年、労災保険、禁煙。</p>',
    } | changed


def postings(*references):
    return [posting(reference) for reference in references]


def job_element(one):
    cells = {name: value.replace("]]>", "]]]]><![CDATA[>") for name, value in one.items()}
    return (
        "<job>"
        + "".join(f"<{name}><![CDATA[{value}]]></{name}>" for name, value in cells.items())
        + "</job>\n"
    )


def xml(items):
    """An item that is text goes in as it is."""
    jobs = "".join(one if isinstance(one, str) else job_element(one) for one in items)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<source>\n{jobs}</source>\n'


def table(items, delimiter=","):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(items[0])
    for one in items:
        text.write(one) if isinstance(one, str) else writer.writerow(one.values())
    return text.getvalue()


def json_lines(items):
    return "".join(
        one if isinstance(one, str) else json.dumps(one, ensure_ascii=False) + "\n" for one in items
    )


def json_array(items):
    lines = (one if isinstance(one, str) else json.dumps(one, ensure_ascii=False) for one in items)
    return "[\n" + ",\n".join(lines) + "\n]\n"


def schema_org(reference="S1", **changed):
    address = {"addressRegion": "東京都", "addressLocality": "大田区", "streetAddress": "蒲田5-1-1"}
    return {
        "@type": "JobPosting",
        "identifier": {"@type": "PropertyValue", "value": reference},
        "title": "検品スタッフ",
        "url": "https://jobs.example.com/1",
        "description": "部品の検品をします。",
        "hiringOrganization": {"@type": "Organization", "name": "架空商事株式会社"},
        "jobLocation": {"@type": "Place", "address": address},
        "baseSalary": {"currency": "JPY", "value": {"value": 1400, "unitText": "HOUR"}},
    } | changed


def rss(items):
    entries = "".join(job_element(one).replace("job>", "item>") for one in items)
    return (
        f'<?xml version="1.0"?>\n<rss version="2.0"><channel><title>求人</title>\n{entries}</channel></rss>\n'
    )


def workbook(rows, before=()):
    """`before` has the rows of a sheet that stands first."""
    import openpyxl

    book, data = openpyxl.Workbook(), io.BytesIO()
    for sheet, lines in ((book.active, before), (book.create_sheet("求人"), rows)):
        for line in lines:
            sheet.append(list(line))
    book.save(data)
    return data.getvalue()


@cache
def _default_judge():
    return Judge(read_rules(None), date.fromisoformat(TODAY), "en")


def judged(values, judge=None):
    """The posting that one record's values give, and its codes other than `conditions_unstated`."""
    batch = Batch(FieldNames({}).columns({name: [text] for name, text in values.items()}), 1)
    [one] = (judge or _default_judge()).judge(batch)
    return one, [finding.code for finding in batch.findings[0] if finding.code != "conditions_unstated"]


def read(path):
    form, records = open_feed(path, FieldNames({}), FeedSettings())
    return [form.parse(record) for record in records]


class Board:
    def __init__(self, folder, url):
        self.folder, self.url, self.out, self._numbers = folder, url, folder / "out", count()

    def file(self, feed):
        feed = xml(feed) if isinstance(feed, list) else feed
        path = self.folder / f"feed-{next(self._numbers)}"
        path.write_bytes(feed.encode() if isinstance(feed, str) else feed)
        return path

    def send(self, feed, **options):
        return ingest(
            self.file(feed), self.out, **{"source": "acme", "db": self.url, "today": TODAY} | options
        )

    def live(self, source="acme"):
        return {one["reference"]: one for one in live_postings(FeedDatabase(self.url), source)}

    def changes(self, since=0):
        return [
            (one["seq"], one["action"], one["reference"])
            for one in changes_since(FeedDatabase(self.url), since)
        ]

    def findings(self, *columns):
        with (self.out / "findings.csv").open(encoding="utf-8-sig", newline="") as file:
            return [tuple(row[name] for name in columns) for row in csv.DictReader(file)]
