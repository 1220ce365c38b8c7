"""The blanks of a template that nobody filled in: {{company}}, 〇〇商事, ここに仕事内容を入力."""

import re

from pluto.text import compile_late, fold_prose

NAME = r"[A-Za-z_][\w.]{0,40}"
LABEL = r"(?:会社|企業|店舗|職種|求人|施設|駅)名|社名|職種|タイトル|勤務地|住所|給与|金額|仕事内容"
_VARIABLE = (
    r"\{\{\{? ?[#/]?\w[^{}\n]{0,60}\}\}",  # {{company}}
    r"[$#%]\{ ?\w[^{}\n]{0,60}\}",  # ${job_title}
    r"\{% ?\w[^{}\n]{0,60}%\}|<%=?[^<>\n]{1,60}%>|<\?(?:php|=)",
    rf"\{{\$?(?:{NAME}|\d|{LABEL})\}}",  # {company}, {0}
    rf"\[\[(?:{NAME}|{LABEL})\]\]|<<(?:{NAME})>>|«(?:{NAME})»|\*\|{NAME}\|\*",  # mail merges
    r"<(?:会社|企業|店舗|職種)名>(?=[でのはが])|\$[a-z]+_[a-z_]+|\$(?:company|title|name)\b",
    rf"(?<!\d)%%?(?:[A-Za-z][A-Za-z_]{{3,40}}|{LABEL})%|%\({NAME}\)s|##[A-Za-z_]{{3,40}}##|__[A-Z][A-Z_]{{2,40}}__",
    r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!)|\[object Object\]",  # a formula or a script that failed
)
_PROMPT = (
    rf"ここに(?:{LABEL}|本文|説明|テキスト)(?=[)\]】>]|$)|(?<![A-Za-z])TODO:",
    r"ここに[^\n。]{0,20}?(?:(?:入力|記入|挿入|記載(?=して|します)|書く|書いてください)(?:して(?:ください|下さい)|します|する)?"
    r"(?=[\s。)\]】]|$)|が入ります)",
    rf"(?:テキスト|文章|本文|説明文?|{LABEL})が入ります|(?:サンプル|ダミー)(?:テキスト|文章)|[Ll]orem ipsum",
    rf"(?<![^\s。(\[【※])(?:{LABEL})を(?:ここに)?ご?(?:入力|記入)"
    r"(?:(?:して)?(?:ください|下さい)|(?=[)\]】]|$))",
)
CIRCLES = r"[〇○◯]{2,4}|[〇○◯]{5,8}(?=[^\W〇])"
SHAPES = (
    r"●{2,4}|△{2,4}|▲{2,4}|□{2,4}|■{2,4}|×{2,4}|✕{2,4}|\*{2,4}|_{2,8}|X{2,4}|x{2,4}|[〇○◯]△[□×]?|[〇○◯]×△"
)
# Shapes also decorate, so they are a blank only as part of a name or an amount.
_NAMED = r"(?:株式|有限|合同)会社|商事|商店|工業|[都道府県市区町駅店円](?![舗滑内民近チ前])"
_NAMED += r"|万円|スタッフ(?![募大])|のお?仕事"
_MARKS = compile_late(
    rf"(?<![〇○◯一二三四五六七八九十])(?P<circles>{CIRCLES})(?![〇○◯])"
    rf"|(?<![A-Za-z●△▲□■×✕*])(?P<shapes>{SHAPES})(?={_NAMED})"
    rf"|(?:(?<=会社)|(?<=[時日月]給))(?:{SHAPES})(?![A-Za-z●△▲□■×✕*])"
)
_SURE = compile_late("|".join((*_VARIABLE, *_PROMPT)))
_TRACKING = re.compile(r"[?&]utm_[^&\s]*")  # an ad network fills in its braces at the click
_IN_A_LINK = re.compile(r"(?i)(?:\$?\{\{?|%7B%7B|%24%7B)[\w. ]{1,40}(?:\}\}?|%7D)|[〇○◯]{2}")
_IN_A_NAME = re.compile(
    rf"^[\[【<(](?:{LABEL})[\]】>)]$|\[\w{{1,2}}名\]|^\$[A-Za-z_]{{3,}}$|^%s$", re.MULTILINE
)
# Prose may say 「〇〇さん、ありがとう」 or 例：〇〇.
_SAID = re.compile(r"[「『“][^」』”\n]*$|(?:例えば|たとえば|例[:)】]|記入例)[^\n。]*$")
_ANYBODY = re.compile(r"さん|ちゃん|くん|君|様|先生|[^\n。]{0,12}(?:など|といった|という|ような)")
_NOTATION = re.compile(r"記法|構文|テンプレート|変数")

# Folded text without one of these has no blank. Every branch starts with a plain character.
HINTS = (
    *r"\{ \[\[ \[o << <[会企店職] <% <\? « \*[*|]".split(),
    *r"%[%(A-Za-z7会企店職求施駅社タ勤住給金仕] #[#NRVD] __ \$[a-z] TODO".split(),
    *"〇 ○ ◯ ●● △△ ▲▲ □□ ■■ ×× ✕✕ XX xx".split(),
    *"ここに が入ります サンプル ダミー Lorem lorem を入力 を記入 をご入力 をご記入".split(),
)
may_have_blank = re.compile(
    "|".join((*HINTS, r"\[", r"\$", "%s", *(f"{mark}(?:{LABEL})" for mark in ("【", "<", r"\("))))
).search


def may_have_blank_name(names: str) -> bool:
    # Folding takes its time for each run that it changes, and in names nearly all of those are brackets.
    return bool(may_have_blank(fold_prose(names.replace("（", "(").replace("）", ")"))))


def may_have_blank_link(links: str) -> bool:
    return "{" in links or "%7" in links or not links.isascii()


def find_blank(text: str, *, prose: bool, link: bool = False) -> str | None:
    """The first blank in a field's folded text. `prose` is running text, and not a name or a place."""
    if link:  # which may have % and __ of its own
        return braces[0] if (braces := _IN_A_LINK.search(_TRACKING.sub("", text))) else None
    for found in _SURE.finditer(text):
        line = text[max(0, found.start() - 30) : found.end() + 30]
        if not (prose and found[0].isascii() and _NOTATION.search(line)):
            return found[0]
    if not prose and (label := _IN_A_NAME.search(text)):
        return label[0]
    for found in _MARKS.finditer(text):
        before = text[max(0, found.start() - 60) : found.start()].rpartition("\n")[2]
        after = text[found.end() : found.end() + 60].partition("\n")[0]
        if not _is_ornament(before, found[0], after) and not (
            prose and (_SAID.search(before) or _ANYBODY.match(after))
        ):
            return (before[-4:] + found[0] + after[:8]).strip()
    return None


def _is_ornament(before: str, marks: str, after: str) -> bool:
    """○○ 仕事内容 ○○ frames a heading, and ○○ before a space is a bullet."""
    if before.strip():
        return before.lstrip().startswith(marks) and not after.strip()
    return after.startswith(" ") or after.rstrip().endswith(marks)
