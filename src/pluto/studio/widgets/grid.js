import * as AgGrid from "nicegui-aggrid";

AgGrid.ModuleRegistry.registerModules([AgGrid.AllCommunityModule]);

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

export default {
  template: '<div class="people-grid"></div>',
  props: { columns: Array, words: Object, listing: Object, edition: Number, chosen: Object },
  mounted() {
    this.waiting = new Map();
    this.requests = 0;
    this.api = AgGrid.createGrid(this.$el, {
      theme: THEME,
      rowModelType: "infinite",
      rowHeight: 32,
      headerHeight: 32,
      cacheBlockSize: 100,
      maxBlocksInCache: 12,
      animateRows: false,
      suppressMultiSort: true,
      suppressMovableColumns: true,
      suppressOverlays: ["loading", "noRows", "noMatchingRows"],
      defaultColDef: { resizable: true, cellDataType: false, suppressKeyboardEvent: ({ event }) => event.key === "Tab" },
      columnDefs: this.definitions(),
      getRowId: ({ data }) => String(data.id),
      rowClassRules: { "is-left-out": ({ data }) => ["off", "opted_out", "returned"].includes(data?.status) },
      onCellFocused: this.focused,
      onCellKeyDown: this.pressed,
      onSortChanged: this.sorted,
      onModelUpdated: this.highlight,
      onViewportChanged: this.highlight,
    });
    this.current = this.chosen?.id;
    this.restart();
    this.reveal();
  },
  unmounted() {
    this.api.destroy();
  },
  watch: {
    columns(now, before) {
      if (JSON.stringify(now) !== JSON.stringify(before)) this.api.setGridOption("columnDefs", this.definitions());
    },
    edition() {
      if (!this.listing.keepPlace || !this.api.getDisplayedRowCount()) return this.restart();
      this.api.setRowCount(this.listing.count, true);
      this.api.refreshInfiniteCache();
    },
    chosen(now, before) {
      if (now.turn === before?.turn) return;
      this.current = now.id;
      this.reveal();
      this.highlight();
    },
  },
  methods: {
    restart() {
      this.api.setGridOption("datasource", { getRows: this.request });
      this.api.setRowCount(this.listing?.count ?? 0, true);
      if (this.listing?.count) this.api.ensureIndexVisible(0);
    },
    reveal() {
      const at = this.chosen?.reveal;
      if (at != null && at < this.api.getDisplayedRowCount()) this.api.ensureIndexVisible(at);
    },
    request(params) {
      this.waiting.set(++this.requests, params);
      this.$emit("wants", { request: this.requests, start: params.startRow, end: params.endRow });
    },
    deliver(request, rows, count) {
      this.waiting.get(request)?.successCallback(rows, count);
      this.waiting.delete(request);
      this.api.refreshCells({ force: true });
      this.highlight();
    },
    patch(rows) {
      const nodes = rows.map((row) => this.api.getRowNode(String(row.id)));
      nodes.forEach((node, at) => node?.updateData(rows[at]));
      this.api.refreshCells({ rowNodes: nodes.filter(Boolean), force: true });
    },
    highlight() {
      for (const row of this.$el.querySelectorAll(".ag-row")) {
        row.toggleAttribute("data-chosen", row.getAttribute("row-id") === String(this.current));
      }
    },
    focused({ rowIndex }) {
      const id = rowIndex == null ? null : this.api.getDisplayedRowAtIndex(rowIndex)?.data?.id;
      if (id == null || id === this.current) return;
      this.current = id;
      this.highlight();
      this.$emit("chosen", { id });
    },
    pressed({ event, data }) {
      if (!data || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === " ") {
        event.preventDefault();
        this.tick(data, !data.ticked, event.shiftKey);
      } else if (["Enter", "Delete", "1", "2", "3", "4"].includes(event.key)) {
        event.preventDefault();
        this.$emit("key", { key: event.key, id: data.id });
      }
    },
    sorted() {
      const column = this.api.getColumnState().find(({ sort }) => sort);
      this.$emit("sorted", { field: column?.colId ?? null, descending: column?.sort === "desc" });
    },
    tick({ id }, on, extend) {
      this.$emit("ticked", { between: [extend ? (this.lastTicked ?? id) : id, id], on });
      this.lastTicked = id;
    },
    definitions() {
      const grid = this;
      const kinds = {
        tick: {
          headerComponent: class {
            getGui = () => (this.gui ??= made("button", {
              className: "tick-all", title: grid.words.tick_all, ariaLabel: grid.words.tick_all,
              onclick: () => grid.$emit("ticked", {}),
            }, "✓"));
          },
          cellRenderer: ({ data }) => data ? made("input", {
            type: "checkbox", checked: data.ticked, tabIndex: -1, ariaLabel: `${this.words.tick} ${data.name ?? ""}`,
            onclick: (event) => this.tick(data, event.target.checked, event.shiftKey),
          }) : "",
        },
        status: {
          cellRenderer: ({ value }) =>
            this.words[value] ? made("span", { className: `standing ${value}` }, this.words[value]) : "",
        },
        marks: {
          cellRenderer: ({ data, colDef }) => data?.marks ? made("span", { className: "marks" }, ...colDef.context.marks.map(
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
        ...(kind && { sortable: false, resizable: false, cellClass: `cell-${kind}`, ...kinds[kind] }),
      }));
    },
  },
};
