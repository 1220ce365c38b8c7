"use strict";

const pageImage = (folder, page) => `${folder}pages/${String(page).padStart(4, "0")}.webp`;

// Moving the pointer across a cover flips through its pages, and a click opens the one that shows.
for (const cover of document.querySelectorAll(".cover")) {
  const image = cover.querySelector("img");
  const thumbnail = image.getAttribute("src");
  const count = Number(cover.dataset.pages);
  const show = (page, source, seen) => {
    if (image.getAttribute("src") !== source) image.src = source;
    cover.querySelector("span").textContent = `${page} / ${count}`;
    cover.style.setProperty("--seen", `${seen * 100}%`);
    cover.hash = `page=${page}`;
  };
  cover.addEventListener("pointermove", (event) => {
    const box = cover.getBoundingClientRect();
    const page = Math.min(count, Math.max(1, Math.ceil(((event.clientX - box.left) / box.width) * count)));
    show(page, pageImage(cover.dataset.folder, page), page / count);
  });
  cover.addEventListener("pointerleave", () => show(1, thumbnail, 0));
}
