export default {
  template: `
    <div class="file-picker" @click="$event.target === $refs.input || $refs.input.click()">
      <slot></slot>
      <input ref="input" type="file" hidden :aria-label="label" :accept="accept" :multiple="several" @change="chosen">
    </div>`,
  props: { label: String, accept: String, several: Boolean, anywhere: Boolean, pasted: String, failure: String },
  mounted() {
    if (!this.anywhere) return;
    this.listening = new AbortController();
    const on = (type, listener) => document.addEventListener(type, listener, { signal: this.listening.signal });
    const isFree = () => !document.querySelector(".q-dialog");
    on("dragover", (event) => {
      if (event.dataTransfer.types.includes("Files") && isFree()) document.body.classList.add("dropping");
    });
    on("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
    on("drop", (event) => {
      document.body.classList.remove("dropping");
      if (isFree()) this.send([...event.dataTransfer.files].slice(0, this.several ? undefined : 1));
    });
    on("paste", (event) => {
      const text = event.clipboardData.getData("text/plain");
      if (!text.trim() || !isFree() || event.target.closest?.("input:not([type=checkbox]), textarea")) return;
      event.preventDefault();
      this.send([new File(["\ufeff", text], this.pasted)]);
    });
  },
  unmounted() {
    this.listening?.abort();
  },
  methods: {
    async chosen({ target }) {
      await this.send([...target.files]);
      target.value = "";
    },
    async send(files) {
      const tokens = [];
      document.body.classList.add("uploading");
      try {
        for (const file of files) {
          const response = await fetch(`/uploads?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
          const { token, error } = await response.json();
          if (!token) return this.$emit("failed", { message: error ?? this.failure });
          tokens.push(token);
        }
        if (tokens.length) this.$emit("arrived", { tokens });
      } catch {
        this.$emit("failed", { message: this.failure });
      } finally {
        document.body.classList.remove("uploading");
      }
    },
  },
};
