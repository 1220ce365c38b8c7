"""Every setting that decides how the pieces look."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from pluto.layout.elements import LEAST_SIZE, Element, Font, read_elements
from pluto.layout.piece import Side
from pluto.text import VERBATIM, fold

Offset = Annotated[float, Field(ge=-30, le=30)]


def _a_day(text: str) -> str:
    return date.fromisoformat(fold(text).replace("/", "-")).isoformat()


class Design(BaseModel):
    """Lengths are in millimetres and type sizes in points. Unset means the paper's own."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, coerce_numbers_to_str=True)

    paper: str = Field(
        default="hagaki", description="A name from `pluto papers`, or your own paper's .toml file."
    )
    direction: Literal["vertical", "horizontal"] | None = Field(
        default=None, description="The direction of writing; unset, the paper's own."
    )
    barcode: bool = Field(default=False, description="Print Japan Post's customer barcode.")
    barcode_size: float = Field(
        default=10, ge=8, le=11.5, description="Its size in points; less where room is short."
    )

    font: Font = Field(default="mincho", description="mincho, gothic, or another name from `pluto fonts`.")
    font_file: Path | None = Field(default=None, description="An OTF, TTF or TTC file to set the text in.")
    font_index: int | None = Field(default=None, ge=0, description="Which face of that TTC file, from 0.")
    fallback_fonts: tuple[Font, ...] = Field(
        default=(), description="Fonts to try, in order, for missing characters: names or files."
    )
    numerals: Literal["digits", "tens", "arabic"] = Field(
        default="digits",
        description="21 in a vertical address: 二一 (digits), 二十一 (tens) or 21 set across.",
    )
    dash: Literal["stroke", "no"] = Field(
        default="stroke", description="Between vertical numbers: a stroke, or の."
    )
    spell_floors: bool = Field(
        default=True, description="Write 1F as 一階 and B1F as 地下一階 in vertical text."
    )
    short_title: int = Field(default=5, ge=0, le=8, description="Titles up to this length go above the name.")
    min_size: float | None = Field(
        default=None, ge=4, le=20, description="Lines shrink to this size, then condense."
    )
    min_condense: float = Field(
        default=0.65, ge=0.4, le=1, description="How far they condense; past that, hold."
    )
    allow_wrap: bool = Field(
        default=False, description="Break a line that cannot fit instead of holding its row."
    )
    black: Literal["cmyk", "gray"] = Field(
        default="cmyk", description="Black as K 100%, or as grey for office printers."
    )

    code_style: Literal["boxes", "line", "drawn"] | None = Field(
        default=None,
        description="The postal code: in the stock's boxes, as a line, or in boxes that Pluto prints.",
    )
    offset_x: Offset = Field(default=0, description="Move the whole page right by this many mm.")
    offset_y: Offset = Field(default=0, description="Move the whole page down by this many mm.")
    code_offset_x: Offset = Field(default=0, description="Move the recipient's postal code right, in mm.")
    code_offset_y: Offset = Field(default=0, description="Move the recipient's postal code down, in mm.")
    sender_code_offset_x: Offset = Field(default=0, description="Move the sender's postal code right, in mm.")
    sender_code_offset_y: Offset = Field(default=0, description="Move the sender's postal code down, in mm.")
    boxes: dict[str, str] = Field(
        default={},
        description="Move a part, such as logo, sender, text or window: PART=left,top,width,height in mm.",
    )
    name_at: float | None = Field(
        default=None,
        gt=0,
        le=2000,
        description="The line on which names are centred, from the left or the top.",
    )
    window_slide_x: float | None = Field(
        default=None, ge=0, le=30, description="How far an insert slides each way."
    )
    window_slide_y: float | None = Field(
        default=None, ge=0, le=30, description="How far it slides up and down."
    )
    half: Literal["left", "right"] = Field(
        default="left", description="The half of a 往復はがき that is addressed."
    )

    sender_postal_code: str = Field(default="", description="The sender's postal code.")
    sender_address: str = Field(
        default="", description="The sender's address; a space after the lot starts a line."
    )
    sender_company: str = Field(default="", description="The sender's company.")
    sender_name: str = Field(default="", description="The sender's name.")
    sender_contact: str = Field(
        default="", description="A last line for the sender, such as a telephone number."
    )
    return_to: str = Field(default="", description="The 還付先, where that is not the sender.")
    sender_side: Side = Field(default="front", description="The side that the sender stands on.")
    reply: bool = Field(
        default=False, description="Address the reply half of a 往復はがき to the sender, on the back."
    )
    sender_code_style: Literal["boxes", "line"] | None = Field(
        default=None, description="The sender's postal code: in the stock's boxes, or as a line."
    )

    postage: Literal["betsunou", "kounou", "料金別納", "料金後納"] | None = Field(
        default=None, description="Print a 料金別納 or 料金後納 mark in place of a stamp."
    )
    postage_office: str = Field(default="", description="The office named in that mark, such as 銀座局.")
    postage_shape: Literal["circle", "square"] = Field(
        default="circle", description="The shape of that mark."
    )
    postage_rules: int = Field(
        default=1, ge=1, le=3, description="Its rules: 2 accepts three days' delay, 3 seven."
    )
    marks: tuple[str, ...] = Field(
        default=(),
        description="Words such as 親展, 転送不要, 郵便はがき, ゆうメール or 還付先, each in its place.",
    )
    mark_color: Literal["black", "red", "blue"] = Field(
        default="black", description="The colour of those words."
    )
    text: Annotated[str, VERBATIM] = Field(
        default="", description="Free text; {column} stands for that column of the list."
    )
    text_size: float = Field(default=8, ge=4, le=72, description="The size of the free text.")
    text_min_size: float = Field(
        default=LEAST_SIZE, ge=4, le=72, description="It shrinks to this size; past that, the row is held."
    )
    logo: Path | None = Field(default=None, description="A PDF or an image to print as a logo.")
    background: Path | None = Field(default=None, description="A PDF or an image to print under the address.")
    background_page: int = Field(default=1, ge=1, description="The page of that PDF.")
    back: Path | None = Field(default=None, description="A PDF or an image to print on the back, for duplex.")
    back_page: int = Field(default=1, ge=1, description="The page of that PDF.")
    element: Annotated[tuple[Element, ...], BeforeValidator(read_elements)] = Field(
        default=(),
        description="Texts, pictures and codes, each in its box.",
        json_schema_extra={"flag": False},
    )
    adjust_column: str = Field(
        default="", description="A column whose cells adjust that one piece's sizes, places and line breaks."
    )
    backs: Literal["duplex", "separate"] = Field(
        default="duplex", description="Each back follows its front, or the backs get files of their own."
    )
    back_offset_x: Offset = Field(default=0, description="Move the back right by this many mm.")
    back_offset_y: Offset = Field(default=0, description="Move the back down by this many mm.")

    numbered: bool = Field(
        default=False, description="Print the running number and the bundle mark on each piece."
    )
    start_position: int = Field(
        default=1, ge=1, description="The first label to use, counted along the rows."
    )
    n_up: int = Field(default=1, ge=1, le=64, description="Pieces on each sheet, in cut-and-stack order.")
    press_sheet: str = Field(
        default="", description="That sheet: a4, b4, a3, sra3 or WIDTHxHEIGHT; unset, the smallest."
    )
    gutter: float = Field(
        default=0, ge=0, le=30, description="The gap between those pieces in mm; unset, twice the bleed."
    )
    crop_marks: bool = Field(
        default=True, description="Print crop marks around them, or with a bleed トンボ."
    )
    bleed: float = Field(default=0, ge=0, le=20, description="Enlarge each page for a bleed of so many mm.")
    output_intent: Path | None = Field(
        default=None, description="The printer's CMYK profile: makes the files PDF/X-4."
    )
    output_condition: str = Field(
        default="", description="Its registered name, such as JC200103; unset, the profile's own."
    )
    press_title: str = Field(
        default="Pluto mailing", min_length=1, description="The title that PDF/X files carry."
    )
    press_date: Annotated[str, AfterValidator(_a_day)] = Field(
        default="2000-01-01", description="Their date, which is never the clock's."
    )
    rotate: int = Field(
        default=0, ge=0, le=270, multiple_of=90, description="Turn the pages to suit the feeder."
    )
    compress: bool = Field(default=False, description="Compress the pages: smaller files, made more slowly.")

    @property
    def has_sender(self) -> bool:
        texts = (self.sender_address, self.sender_company, self.sender_name, self.sender_contact)
        return any(texts) or bool(self.sender_postal_code or self.return_to)

    @property
    def has_back(self) -> bool:
        on_the_back = self.has_sender and self.sender_side == "back"
        return bool(self.back or self.reply or on_the_back or any(one.side == "back" for one in self.element))

    @property
    def has_separate_backs(self) -> bool:
        return self.has_back and self.backs == "separate"

    @property
    def sides(self) -> tuple[Side, ...]:
        return ("front", "back") if self.has_back else ("front",)

    def pictures(self) -> list[Path]:
        """The pictures that the design names, some perhaps by `{column}`."""
        return [
            path
            for path in (self.logo, self.background, self.back, *(one.image for one in self.element))
            if path
        ]
