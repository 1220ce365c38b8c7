// Boxes are [left, top, width, height] in mm. Index 0 is across the page and 1 down it.

const SNAP = 5; // pixels
const START = 3; // pixels that a press must travel to be a drag
const LEAST = 2; // mm
const THIN = 0.05; // of the page's longer side
const KEY_PAUSE = 60; // ms without a key, after which a nudge is sent
const GRIPS = { nw: [0, 0], n: [null, 0], ne: [1, 0], e: [1, null], se: [1, 1], s: [null, 1], sw: [0, 1], w: [0, null] };
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };

const tenths = (length) => Math.round(length * 10) / 10;
const mayMove = (part, axis) => part.freedom !== (axis ? "x" : "y");

export default {
  template: `
    <div class="handles" :class="{ dragging: drag?.moving }" @pointerdown.self="choose(null)">
      <div v-for="axis in [0, 1]" class="ruler" :class="axis ? 'down' : 'across'" aria-hidden="true">
        <b v-if="current" :style="span(axis, boxOf(current)[axis], boxOf(current)[axis + 2])"></b>
        <i v-for="at in ticks(axis)" :class="{ long: at % (2 * tick) === 0 }" :style="span(axis, at)" :data-mm="at"></i>
      </div>
      <div v-if="drag?.moving" class="printable" :style="place(printable)"></div>
      <div v-for="part in parts" :key="part.role" :data-role="part.role" class="handle" tabindex="0" role="button"
          :class="['free-' + part.freedom, { chosen: part.role === chosen, faulty: part.fault != null }]"
          :style="{ ...place(boxOf(part)), zIndex: depth(part) }" :aria-label="part.label" :aria-pressed="part.role === chosen"
          @focus="choose(part.role)" @keydown="key($event, part)"
          @pointerdown="press($event, part)" @pointermove="follow" @pointerup="release" @pointercancel="cancel">
        <div v-if="drag?.ghost && drag.part.role === part.role && drag.moving" class="ghost" :style="drag.ghost"></div>
        <span class="tag">{{ drag?.moving && drag.part.role === part.role ? readout : part.label }}</span>
        <template v-if="part.role === chosen">
          <i v-for="grip in grips(part)" :class="'grip ' + grip" :data-grip="grip"></i>
        </template>
      </div>
      <div v-for="(at, axis) in drag?.guides" v-show="at != null" class="guide" :class="axis ? 'across' : 'down'" :style="span(axis, at ?? 0)"></div>
      <template v-for="part in parts">
        <p v-if="part.fault && !drag?.moving" class="fault" role="alert" :style="beside(boxOf(part))">{{ part.fault }}</p>
      </template>
    </div>`,
  props: {
    size: { type: Array, default: () => [100, 148] },
    printable: Array,
    parts: { type: Array, default: () => [] },
    selected: String,
    answered: { type: Number, default: 0 },
  },
  data() {
    return { chosen: this.selected, draft: null, drag: null, sent: 0 };
  },
  watch: {
    selected(role) {
      this.chosen = role;
    },
    answered(number) {
      if (number >= this.sent && !this.drag && !this.waiting) this.draft = null;
    },
  },
  computed: {
    current() {
      return this.parts.find((part) => part.role === this.chosen);
    },
    tick() {
      return Math.max(...this.size) > 180 ? 10 : 5;
    },
    readout() {
      const [left, top, width, height] = this.draft.box.map(tenths);
      return this.drag.grip ? `${width} × ${height} mm` : `${left}, ${top} mm`;
    },
  },
  methods: {
    boxOf(part) {
      return this.draft?.role === part.role ? this.draft.box : part.box;
    },
    span(axis, start, length = 0) {
      const share = (mm) => `${(100 * mm) / this.size[axis]}%`;
      return { [axis ? "top" : "left"]: share(start), ...(length && { [axis ? "height" : "width"]: share(length) }) };
    },
    place(box) {
      return { ...this.span(0, box[0], box[2]), ...this.span(1, box[1], box[3]) };
    },
    beside([left, top, width, height]) {
      const below = top + height / 2 < this.size[1] / 2;
      const x = Math.min(Math.max(left + width / 2, this.size[0] * 0.2), this.size[0] * 0.8);
      const y = Math.min(Math.max(below ? top + height : top, this.size[1] * 0.15), this.size[1] * 0.85);
      return { ...this.span(0, x), ...this.span(1, y), translate: below ? "-50% 10px" : "-50% calc(-100% - 24px)" };
    },
    ticks(axis) {
      return Array.from({ length: Math.floor(this.size[axis] / this.tick) + 1 }, (_, count) => count * this.tick);
    },
    // A small part lies over a large one, or it could not be reached.
    depth(part) {
      return 1 + this.parts.filter(({ box }) => box[2] * box[3] > part.box[2] * part.box[3]).length;
    },
    grips(part) {
      const all = { box: Object.keys(GRIPS), scale: ["nw", "ne", "se", "sw"] }[part.freedom] ?? [];
      // On a thin part, those at the middle of its long sides would cover the place where it is picked up.
      const [narrow, low] = [2, 3].map((at) => part.box[at] < THIN * Math.max(...this.size));
      return all.filter((grip) => !(low && ["n", "s"].includes(grip)) && !(narrow && ["e", "w"].includes(grip)));
    },
    choose(role) {
      if (role === this.chosen) return;
      this.chosen = role;
      this.$emit("choose", { role });
    },

    press(event, part) {
      if (event.button) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const pixels = this.$el.clientWidth / this.size[0];
      const [from, grip] = [this.boxOf(part), GRIPS[event.target.dataset.grip]];
      const picture = this.$el.parentElement.querySelector("img")?.src;
      const ghost = picture && !grip && {
        backgroundImage: `url("${picture}")`,
        backgroundSize: this.size.map((mm) => `${mm * pixels}px`).join(" "),
        backgroundPosition: `${-part.box[0] * pixels}px ${-part.box[1] * pixels}px`,
      };
      this.drag = { part, from, grip, pixels, ghost, start: [event.clientX, event.clientY], moving: false, guides: [] };
    },
    follow(event) {
      const drag = this.drag;
      if (!drag) return;
      const travel = [event.clientX - drag.start[0], event.clientY - drag.start[1]];
      drag.moving ||= Math.hypot(...travel) >= START;
      if (!drag.moving) return;
      const by = travel.map((pixels) => pixels / drag.pixels);
      drag.guides = [];
      const box = drag.grip && drag.part.freedom === "scale" ? this.scaled(by) : this.dragged(by, !event.altKey);
      this.draft = { role: drag.part.role, box };
    },
    dragged(by, snapping) {
      const { part, from, grip } = this.drag;
      const box = [...from];
      for (const axis of [0, 1]) {
        const [start, length] = [from[axis], from[axis + 2]];
        if (!mayMove(part, axis) || grip?.[axis] === null) continue;
        const edges = grip ? [start + grip[axis] * length] : [start, start + length / 2, start + length];
        const shift = snapping ? this.snapped(axis, edges, by[axis]) : tenths(by[axis]);
        if (!grip) box[axis] = this.onThePage(axis, start + shift, length);
        else if (grip[axis]) box[axis + 2] = Math.max(length + shift, LEAST);
        else [box[axis], box[axis + 2]] = [start + Math.min(shift, length - LEAST), Math.max(length - shift, LEAST)];
      }
      return box;
    },
    scaled(by) {
      const { from, grip } = this.drag;
      const along = from[3] > from[2] ? 1 : 0;
      const scale = Math.max(1 + (by[along] * (grip[along] ? 1 : -1)) / from[along + 2], 0.3);
      const corner = [0, 1].map((axis) => from[axis] + (grip[axis] ? 0 : from[axis + 2] * (1 - scale)));
      return [...corner, from[2] * scale, from[3] * scale];
    },
    // To the nearest edge or middle of the page or of another part, and otherwise to half a millimetre.
    snapped(axis, edges, shift) {
      const others = this.parts.filter((part) => part.role !== this.drag.part.role && part.freedom === "box");
      const boxes = [[0, 0, ...this.size], this.printable, ...others.map((part) => part.box)];
      const lines = boxes.flatMap((box) => [0, 0.5, 1].map((share) => box[axis] + share * box[axis + 2]));
      const [nearest] = lines
        .flatMap((line) => edges.map((edge) => ({ line, off: line - edge - shift })))
        .sort((one, other) => Math.abs(one.off) - Math.abs(other.off));
      if (Math.abs(nearest.off) * this.drag.pixels > SNAP) return Math.round(2 * (edges[0] + shift)) / 2 - edges[0];
      this.drag.guides[axis] = nearest.line;
      return shift + nearest.off;
    },
    // Enough of a part stays on the page to be caught again.
    onThePage(axis, start, length) {
      return Math.min(Math.max(start, LEAST - length), this.size[axis] - LEAST);
    },
    release() {
      const moving = this.drag?.moving;
      this.drag = null;
      if (moving) this.send(false);
      else if (this.answered >= this.sent && !this.waiting) this.draft = null;
    },
    cancel() {
      this.drag = this.draft = null;
    },

    key(event, part) {
      if (event.isComposing || event.ctrlKey || event.metaKey) return;
      if (event.key === "Escape") return this.drag ? this.cancel() : (event.target.blur(), this.choose(null));
      if (event.key === "Delete" || event.key === "Backspace") return event.repeat || this.$emit("remove", { role: part.role });
      const [axis, sign] = ARROWS[event.key] ?? [];
      if (!sign) return;
      event.preventDefault();
      if (!mayMove(part, axis) || this.drag) return;
      const box = [...this.boxOf(part)];
      box[axis] = this.onThePage(axis, box[axis] + sign * (event.shiftKey ? 0.1 : 1), box[axis + 2]);
      if (this.waiting && this.draft.role !== part.role) this.send(true);
      this.draft = { role: part.role, box };
      clearTimeout(this.waiting);
      this.waiting = setTimeout(() => this.send(true), KEY_PAUSE);
    },
    send(byKey) {
      clearTimeout(this.waiting);
      this.waiting = null;
      if (this.draft) this.$emit("moved", { ...this.draft, byKey, number: ++this.sent });
    },
  },
};
