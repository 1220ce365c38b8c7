"""確認: the causes on the left, the held first, and the cases of one cause on the right."""

from collections.abc import Callable
from datetime import date
from functools import partial

from pluto.book.history import greeting_year
from pluto.book.review import MOURNING, Case, Cause
from pluto.findings import Finding, Level
from pluto.studio.person import PersonPane
from pluto.studio.review.cases import CaseView, accept_word, is_pair
from pluto.studio.review.optouts import optouts_dialog
from pluto.studio.session import Progress, Session
from pluto.studio.widgets import box, button, empty_state, heading, icon_button, text
from pluto.studio.wording import headline

PAGE = 20
GROUPS = {Level.ERROR: "held", Level.WARNING: "look", Level.NOTICE: "tidied", Level.INFO: "hint"}


class ReviewScreen:
    needs_checks = True

    def __init__(self, session: Session) -> None:
        self._session, self._review, self._say = session, session.book.review, session.say
        self._code: str | None = None
        self._at = 0  # the case in hand, among all of the cause
        self._editor: tuple[PersonPane, int] | None = None
        with box("causes", "nav"):
            self._causes = box("scrolls")
            self._foot = box("list-foot")
        self._pane = box("cases-pane")
        self.refresh()

    def refresh(self) -> None:
        if self._editor:
            self._editor[0].show(self._editor[1])
            return
        causes = self._review.causes()
        cause = next((one for one in causes if one.code == self._code), None)
        if cause is None:
            cause, self._at = next((one for one in causes if one.level >= Level.WARNING), None), 0
        self._code = cause.code if cause else None
        with self._causes.clear():
            self._list_causes(causes)
        with self._foot.clear():
            lists = len(self._session.book.optouts.names())
            button(
                self._say("review.optouts", count=lists),
                partial(optouts_dialog, self._session),
                "quiet",
                "o_block",
            )
        with self._pane.clear():
            if cause:
                self._show_cases(cause)
            else:
                self._all_done(bool(causes))

    def _list_causes(self, causes: list[Cause]) -> None:
        for level, group in GROUPS.items():
            if own := [cause for cause in causes if cause.level == level]:
                text(
                    self._say(f"review.group_{group}"),
                    "subheading accent" if level == Level.ERROR else "subheading",
                )
            for cause in own:
                with button("", partial(self._open, cause.code, 0), "quiet").classes("cause") as entry:
                    entry.props["aria-current"] = str(cause.code == self._code).lower()
                    text(headline(Finding(cause.code), self._session.lang)[0], "grow")
                    text(f"{cause.people:,}", "figure soft")

    def _open(self, code: str, at: int) -> None:
        self._code, self._at = code, at
        self.refresh()

    def _all_done(self, has_notices: bool) -> None:
        session, say = self._session, self._say
        if not len(session.book.people):
            with empty_state(say("people.empty"), say("review.empty_advice")):
                button(say("shell.to_people"), lambda: session.go("people"), "primary")
            return
        with empty_state(
            say("review.done"), say("review.done_notices" if has_notices else "review.done_advice")
        ):
            button(say("review.to_design"), lambda: session.go("design"), "primary")
            button(say("review.to_print"), lambda: session.go("print"))
            if self._review.has_accepted():
                button(say("review.reopen"), lambda: session.change(lambda _: self._review.reopen()), "quiet")

    def _show_cases(self, cause: Cause) -> None:
        session, say, ids = self._session, self._say, self._review.people_with(cause.code)
        self._at = min(self._at, len(ids) - 1)
        start = self._at - self._at % PAGE
        cases = self._review.cases(cause.code, ids[start : start + PAGE])
        title, advice = headline(Finding(cause.code), session.lang)
        with box("line cases-head"):
            with box("grow"):
                heading(title)
                text(advice, "soft")
                if cause.code == "postal_code_mismatch" and (slipped := self._review.first_slipped()):
                    text(say("review.slipped", number=slipped), "note warns accent").props("role=alert")
            self._whole_cause(cause, cases, ids)
        with box("cases scrolls"):
            views = [
                CaseView(session, case, partial(self._settle, at), partial(self._edit, at))
                for at, case in enumerate(cases, start)
            ]
        with box("list-foot"):
            text(say("review.keys"), "soft small grow")
            text(say("review.page", first=start + 1, last=start + len(cases), total=len(ids)), "soft")
            icon_button(
                "o_chevron_left", say("review.previous"), partial(self._open, cause.code, start - PAGE)
            ).set_enabled(start > 0)
            icon_button(
                "o_chevron_right", say("review.next"), partial(self._open, cause.code, start + PAGE)
            ).set_enabled(start + PAGE < len(ids))
        if in_hand := views[self._at - start :]:
            session.client.run_javascript(
                f"requestAnimationFrame(() => getHtmlElement({in_hand[0].element.id})?.focus())"
            )

    def _whole_cause(self, cause: Cause, cases: list[Case], ids: list[int]) -> None:
        say, review, count = self._say, self._review, len(ids)

        def offer(key: str, change: Callable[[Progress], object], **words: str) -> None:
            button(say(key, count=count, **words), partial(self._settle_all, change, count))

        if count < 2:
            return
        if cause.code == "duplicate":
            offer("review.merge_all", partial(review.merge_all, cause.code))
        if cause.code == MOURNING:
            year = greeting_year(date.today())
            offer(
                "review.all",
                lambda _: review.mark_mourning(ids, year),
                action=say("review.mourning", year=year),
            )
        elif is_pair(cause.code):
            offer("review.keep_all", partial(review.accept, cause.code, ids))
        elif case := next((case for case in cases if case.can_accept), None):
            offer("review.all", partial(review.accept, cause.code, ids), action=say(accept_word(case)))
        elif cause.level >= Level.ERROR:
            offer(
                "review.all",
                lambda _: self._session.book.people.set_off(ids, True),
                action=say("review.leave_out"),
            )

    async def _settle(self, at: int, change: Callable[[], object]) -> None:
        self._at = at
        await self._session.change(lambda _: change())

    async def _settle_all(self, change: Callable[[Progress], object], count: int) -> None:
        code, session = self._code or "", self._session
        await session.change(change, stoppable=True)
        left = len(self._review.people_with(code))
        session.toast(
            self._say("review.settled_some" if left else "review.settled", count=count - left, left=left)
        )

    def _edit(self, at: int, person: int) -> None:
        session = self._session
        self._at, session.person = at, person

        def closed() -> None:
            self._editor = None
            self.refresh()

        with session.dialog(self._say("review.edit_title"), size="wide") as dialog:
            pane = PersonPane(session, lambda _: None)
            with box("actions"):
                text(self._say("review.edit_advice"), "soft small grow")
                button(self._say("shell.close"), dialog.close, "primary")
        dialog.props("no-refocus").on_value_change(closed).on("show", pane.focus)
        pane.show(person)
        self._editor = pane, person
