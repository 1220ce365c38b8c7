const STAMP = { inset: 7, width: 20, height: 24 }; // mm

export default {
  template: `
    <div class="card-view">
      <div class="card" :style="{ '--ratio': size[0] / size[1] }">
        <svg :viewBox="'0 0 ' + size.join(' ')" role="img" :aria-label="label">
          <rect v-for="box in stock.printed" v-bind="rect(box)" class="preprinted"/>
          <rect v-if="stock.stamp" v-bind="stamp" class="stamp"/>
          <rect v-if="stock.window" v-bind="rect(stock.window)" rx="3" class="window"/>
          <rect v-for="(box, at) in stock.code" v-bind="rect(box, 0.2)" :stroke-width="at < 3 ? 0.5 : 0.3"/>
          <rect v-for="box in stock.sender" v-bind="rect(box, 0.1)" stroke-width="0.15"/>
          <path v-if="stock.folded" :d="'M' + size[0] / 2 + ' 0v' + size[1]" class="window"/>
        </svg>
        <img v-if="picture" :src="picture" alt="" decoding="sync" draggable="false">
        <p v-if="note">{{ note }}</p>
        <slot></slot>
      </div>
    </div>`,
  props: {
    label: String,
    picture: String,
    note: String,
    size: { type: Array, default: () => [100, 148] },
    stock: { type: Object, default: () => ({}) },
  },
  computed: {
    stamp() {
      const [left, top] = this.stock.stamp;
      const x = left > this.size[0] / 2 ? this.size[0] - STAMP.inset - STAMP.width : left + STAMP.inset;
      return { x, y: top + STAMP.inset + 3, width: STAMP.width, height: STAMP.height };
    },
  },
  methods: {
    rect: ([x, y, width, height], by = 0) => ({ x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by }),
  },
};
