"""Decides what lines a recipient has, and spells and measures them."""

from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from pluto.fonts import EM
from pluto.layout.piece import Addressee
from pluto.layout.recipient.plan import Role
from pluto.layout.recipient.spread import Measure
from pluto.layout.recipient.words import STAND_INS, as_one_word, title_and_name
from pluto.layout.text.lettering import Scribe
from pluto.layout.text.lines import NO_LINE, Line, apart
from pluto.layout.text.spelling import APART, tidy
from pluto.text import compile_late

_CARE_OF = compile_late(
    r"(?P<building>.*\d(?:号[室館棟]|号(?!店)|[階棟FＦ]|室? )++ ?"  # 架空ハイツ2号室, but not 第2ビル or 203室井
    r"|.*\d{3}(?![\d号階])|.*\d(?=[一-鿿]{1,3}様方)|\S{5,} )?"  # 架空ハイツ203, 架空荘2-5
    r"(?P<host>[^ ].*(?:様方|気付))"  # 見本様方
)


_measure = lru_cache(4096)(Measure)


class Word(Struct, frozen=True, gc=False):
    """A surname, a given name, an honorific or a title."""

    line: Line
    measure: Measure
    glyphs: tuple[bytes, ...]

    @classmethod
    def of(cls, line: Line) -> "Word":
        return cls(line, _measure(line.advance, line.gaps, len(line.glyphs) // 4), apart(line.glyphs))


NO_WORD = Word.of(NO_LINE)
Name = tuple[Word, Word, Word, Word]  # the fields of a `NameShape`


class Collected(Struct, gc=False):
    """The lines before the names with their roles, and the names with their short titles."""

    roles: tuple[Role, ...]
    lines: list[Line]
    titles: tuple[Line, ...]  # of the first names, as far as any has one
    names: list[Name]
    unit: Role | None = None  # the company or department that stands in for a name

    def with_lines(self, rows: list[tuple[Role, Line]], unit: list[tuple[Role, Line]]) -> "Collected":
        """With other lines. Of the lines of the unit, if there is one, the last takes the name's place."""
        names = [(Word.of(unit[-1][1]), *self.names[0][1:])] if unit else self.names
        rows = rows + unit[:-1]
        return replace(
            self, roles=tuple([role for role, _ in rows]), lines=[line for _, line in rows], names=names
        )


class Collector:
    def __init__(self, scribe: Scribe, short_title: int) -> None:
        self._scribe, self._short_title = scribe, short_title * EM
        # Surnames, given names, departments, titles and honorifics come again and again.
        self._word = lru_cache(16384)(lambda text: Word.of(scribe.name(text)))
        self._joint = lru_cache(4096)(self._titled_name)

    def collect(self, to: Addressee) -> Collected:
        scribe, word = self._scribe, self._word
        roles: tuple[Role, ...] = ("line1",)
        lines = [scribe.address(to.line1, to.lot_start)]
        if building := to.line2:
            host = ""
            if ("様方" in building or "気付" in building) and (parts := _CARE_OF.fullmatch(tidy(building))):
                building, host = parts["building"] or "", parts["host"]
            roles += ("line2", "care_of") if host else ("line2",)
            lines += (scribe.building(building), scribe.name(host)) if host else (scribe.building(building),)
        if to.company:
            roles += ("company",)
            lines.append(scribe.name(to.company))
        if to.department:
            roles += ("department",)
            lines.append(word(to.department).line)

        names = [name] if (name := self._name(to.name, to.honorific, True)) else []
        titles: tuple[Line, ...] = ()
        if to.title:
            title = word(to.title).line
            if names and title.advance <= self._short_title:
                titles = (title,)
            else:
                roles += ("title",)
                lines.append(title)
        for other, honorific in to.joint:
            post, name = self._joint(other, honorific, not names)
            if name:
                if post:
                    titles += (NO_LINE,) * (len(names) - len(titles)) + (word(post).line,)
                names.append(name)
        for line in lines:
            if not line.text:
                roles = tuple([role for role, line in zip(roles, lines, strict=True) if line.text])
                lines = [line for line in lines if line.text]
                break
        return (
            Collected(roles, lines, titles, names) if names else self._to_a_unit(roles, lines, to.honorific)
        )

    def broken(self, collected: Collected, to: Addressee) -> Collected:
        """With a new line at each of the addressee's `breaks`."""

        def parts(role: Role, line: Line) -> list[tuple[Role, Line]]:
            text: str = "" if "care_of" in collected.roles and role == "line2" else getattr(to, role, "")
            cuts = sorted({at for start in to.breaks if (at := text.find(start, 1)) > 0 and start.strip()})
            return (
                [
                    (role, self._part(role, text, to.lot_start, *span))
                    for span in pairwise([0, *cuts, len(text)])
                ]
                if cuts
                else [(role, line)]
            )

        rows = [part for row in zip(collected.roles, collected.lines, strict=True) for part in parts(*row)]
        return collected.with_lines(
            rows, parts(collected.unit, collected.names[0][0].line) if collected.unit else []
        )

    def _part(self, role: Role, text: str, lot_start: int, start: int, end: int) -> Line:
        if role == "line1":
            return self._scribe.address(text[start:end], max(lot_start - start, 0))
        return (self._scribe.building if role == "line2" else self._scribe.name)(text[start:end].strip())

    def names_in_a_row(self, to: Addressee, count: int) -> list[Name]:
        """Joint names one after the other on `count` lines, each still with its honorific."""
        people = [(tidy(name), honorific) for name, honorific in ((to.name, to.honorific), *to.joint)]
        texts = [
            self._scribe.speller.spell(
                as_one_word(name, after) if name in STAND_INS else f"{name} {after}".rstrip()
            )
            for name, after in people
            if name
        ]
        each = -(-len(texts) // count)
        lines = [
            self._scribe.setter.line(APART.join(texts[at : at + each])) for at in range(0, len(texts), each)
        ]
        return [(Word.of(replace(line, gaps=0)), NO_WORD, NO_WORD, NO_WORD) for line in lines]

    def _to_a_unit(self, roles: tuple[Role, ...], lines: list[Line], honorific: str) -> Collected:
        """The smallest unit takes the name's place and its honorific. A title is not one that takes 御中."""
        units = [at for at, role in enumerate(roles) if role in ("company", "department", "title")]
        if not units:
            return Collected(roles, lines, (), [])
        at = units[-2 if honorific == "御中" and len(units) > 1 and roles[-1] == "title" else -1]
        name = Word.of(lines.pop(at)), NO_WORD, NO_WORD, self._word(honorific)
        return Collected(roles[:at] + roles[at + 1 :], lines, (), [name], roles[at])

    def _titled_name(self, text: str, honorific: str, first: bool) -> tuple[str, Name | None]:
        title, name = title_and_name(tidy(text))
        return title, self._name(name, honorific, first, has_surname=bool(title))

    def _name(self, name: str, honorific: str, first: bool, has_surname: bool = False) -> Name | None:
        """One word after the first name is a given name, unless it `has_surname`, as after a title."""
        word, name = self._word, tidy(name)
        surname, _, given = name.partition(" ")
        if given and not name.isascii():
            if given in STAND_INS and len(given) > 1:  # 架空 御一同様
                return NO_WORD, word(surname), word(as_one_word(given, honorific)), NO_WORD
            return NO_WORD, word(surname), word(given), word(honorific)
        if not name:
            return None
        if given or first or has_surname:
            return word(name), NO_WORD, NO_WORD, word(honorific)
        if name in STAND_INS:
            return NO_WORD, NO_WORD, NO_WORD, word(as_one_word(name, honorific))
        return NO_WORD, NO_WORD, word(name), word(honorific)
