import * as AgGrid from "nicegui-aggrid";

AgGrid.ModuleRegistry.registerModules([
  AgGrid.InfiniteRowModelModule, AgGrid.CellStyleModule, AgGrid.RenderApiModule, AgGrid.RowApiModule, AgGrid.ScrollApiModule,
]);

const ROWS_KEPT = 2000;
const LEFT_OUT = ["off", "opted_out", "returned"];

const THEME = AgGrid.themeQuartz.withParams({
  accentColor: "var(--accent)",
  backgroundColor: "var(--sheet)",
  borderColor: "var(--rule)",
  cellHorizontalPadding: 8,
  fontFamily: "inherit",
  fontSize: 13,
  foregroundColor: "var(--ink)",
  headerBackgroundColor: "var(--sheet)",
  headerFontSize: 12,
  headerFontWeight: 400,
  headerTextColor: "var(--soft)",
  rowBorder: { color: "var(--faint)" },
  rowHoverColor: "rgba(90, 70, 40, 0.045)",
  wrapperBorder: false,
  wrapperBorderRadius: 0,
});

// Cells are made with textContent only: what a list holds is never markup.
function made(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// AG Grid holds only places, and `rows` says who is at each. A search or a sort then changes the text of the cells in
// view; AG Grid's own would make every row anew, twice, which takes five times as long.
export default {
  template: '<div class="people-grid"></div>',
  props: { columns: Array, words: Object, listing: Object, chosen: Object },
  mounted() {
    this.rows = new Map();
    this.order = {};
    this.current = this.chosen?.id;
    this.keep(this.listing.edition, 0, this.listing.rows);
    this.api = AgGrid.createGrid(this.$el, {
      theme: THEME,
      rowModelType: "infinite",
      datasource: { getRows: this.places },
      rowHeight: 32,
      headerHeight: 32,
      rowBuffer: 3,
      maxBlocksInCache: 12,
      animateRows: false,
      suppressMovableColumns: true,
      suppressOverlays: ["loading", "noRows", "noMatchingRows"],
      defaultColDef: {
        resizable: true,
        sortable: false,
        cellDataType: false,
        valueGetter: ({ node, colDef }) => this.rows.get(node.rowIndex)?.[colDef.field],
        suppressKeyboardEvent: ({ event }) => event.key === "Tab",
        suppressHeaderKeyboardEvent: ({ event, column }) => event.key === "Enter" && this.sort({ column }),
      },
      columnDefs: this.definitions(),
      onCellFocused: this.focused,
      onCellKeyDown: this.pressed,
      onColumnHeaderClicked: this.sort,
      onFirstDataRendered: this.reveal,
      onModelUpdated: this.mark,
      onVirtualColumnsChanged: this.mark,
      onViewportChanged: this.fill,
    });
  },
  unmounted() {
    this.api.destroy();
  },
  watch: {
    columns(now, before) {
      if (JSON.stringify(now) !== JSON.stringify(before)) this.api.setGridOption("columnDefs", this.definitions());
    },
    "listing.edition"() {
      const { edition, count, rows, keepPlace } = this.listing;
      if (!keepPlace) this.rows.clear(); // otherwise those in view stay until they are delivered anew
      if (!keepPlace && this.api.getVerticalPixelRange().top) this.api.ensureIndexVisible(0);
      if (count !== this.api.getDisplayedRowCount()) this.api.setRowCount(count, true);
      this.deliver(edition, 0, rows);
      this.fill();
      this.$emit("listed");
    },
    chosen(now, before) {
      if (now.turn === before?.turn) return;
      this.current = now.id;
      this.reveal();
      this.mark();
    },
  },
  methods: {
    places({ startRow, endRow, successCallback }) {
      successCallback(Array.from({ length: endRow - startRow }, () => ({})), this.listing.count);
    },
    reveal() {
      const at = this.chosen?.reveal;
      if (at != null && at < this.api.getDisplayedRowCount()) this.api.ensureIndexVisible(at);
    },
    // Asks for the rows in view, if any is missing or old.
    fill() {
      if (this.api.isDestroyed()) return;
      const { edition, count } = this.listing;
      const first = Math.max(this.api.getFirstDisplayedRowIndex(), 0);
      const last = Math.min(this.api.getLastDisplayedRowIndex(), count - 1);
      this.mark();
      for (let at = first; at <= last; at++) {
        if (this.rows.get(at)?.edition !== edition) return this.$emit("wants", { first, last });
      }
    },
    keep(edition, start, rows) {
      rows.forEach((row, at) => this.rows.set(start + at, { ...row, edition }));
      for (const at of this.rows.size > ROWS_KEPT ? this.rows.keys() : []) {
        if (Math.abs(at - start) > ROWS_KEPT / 2) this.rows.delete(at);
      }
    },
    deliver(edition, start, rows) {
      if (edition !== this.listing.edition) return;
      this.keep(edition, start, rows);
      this.redraw();
    },
    patch(rows) {
      for (const [at, { id, edition }] of this.rows) {
        const row = rows.find((one) => one.id === id);
        if (row) this.rows.set(at, { ...row, edition });
      }
      this.redraw();
    },
    redraw() {
      this.api.refreshCells();
      this.mark();
    },
    mark() {
      for (const element of this.$el.querySelectorAll(".ag-row")) {
        const row = this.rows.get(Number(element.getAttribute("row-index")));
        element.toggleAttribute("data-chosen", Boolean(row) && row.id === this.current);
        element.toggleAttribute("data-left-out", LEFT_OUT.includes(row?.status));
      }
      for (const header of this.$el.querySelectorAll(".ag-header-cell.sorts")) {
        const { field, descending } = this.order;
        const way = header.getAttribute("col-id") !== field ? "none" : descending ? "descending" : "ascending";
        if (header.ariaSort !== way) header.ariaSort = way;
      }
    },
    focused({ rowIndex }) {
      const id = this.rows.get(rowIndex)?.id;
      if (id == null || id === this.current) return;
      this.current = id;
      this.mark();
      this.$emit("chosen", { id });
    },
    pressed({ event, rowIndex }) {
      const data = this.rows.get(rowIndex);
      if (!data || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === " ") {
        event.preventDefault();
        this.tick(data, !data.ticked, event.shiftKey);
      } else if (["Enter", "Delete", "1", "2", "3", "4"].includes(event.key)) {
        event.preventDefault();
        this.$emit("key", { key: event.key, id: data.id });
      }
    },
    // Up, down, and then as entered.
    sort({ column }) {
      const { field, headerClass } = column.getColDef();
      if (headerClass !== "sorts") return false;
      const again = field === this.order.field;
      this.order = again && this.order.descending ? {} : { field, descending: again };
      this.$emit("sorted", { field: null, descending: false, ...this.order });
      this.mark();
      return true;
    },
    tick({ id }, on, extend) {
      this.$emit("ticked", { between: [extend ? (this.lastTicked ?? id) : id, id], on });
      this.lastTicked = id;
    },
    definitions() {
      const grid = this;
      const wholeRow = ({ node }) => this.rows.get(node.rowIndex);
      const kinds = {
        tick: {
          valueGetter: wholeRow,
          headerComponent: class {
            getGui = () => (this.gui ??= made("button", {
              className: "tick-all", title: grid.words.tick_all, ariaLabel: grid.words.tick_all,
              onclick: () => grid.$emit("ticked", {}),
            }, "✓"));
          },
          cellRenderer: ({ value: data }) => data ? made("input", {
            type: "checkbox", checked: data.ticked, tabIndex: -1, ariaLabel: `${this.words.tick} ${data.name ?? ""}`,
            onclick: (event) => this.tick(data, event.target.checked, event.shiftKey),
          }) : "",
        },
        status: {
          cellRenderer: ({ value }) =>
            this.words[value] ? made("span", { className: `standing ${value}` }, this.words[value]) : "",
        },
        marks: {
          valueGetter: wholeRow,
          cellRenderer: ({ value: data, colDef }) => data?.marks ? made("span", { className: "marks" }, ...colDef.context.marks.map(
            ([token, word]) => made("button", {
              tabIndex: -1, ariaPressed: String(data.marks.includes(token)), className: token.slice(5),
              ariaLabel: `${data.name} ${colDef.headerName} ${word}`,
              onclick: () => this.$emit("marked", { id: data.id, token, on: !data.marks.includes(token) }),
            }, word),
          )) : "",
        },
      };
      return JSON.parse(JSON.stringify(this.columns)).map(({ kind, ...column }) => ({
        ...column,
        ...(kind ? { resizable: false, cellClass: `cell-${kind}`, ...kinds[kind] } : { headerClass: "sorts" }),
      }));
    },
  },
};
