// Uploading a picture.
import { Problem, call } from "./api.js";
import { h } from "./dom.js";
import { problemNote } from "./feedback.js";
import { field } from "./forms.js";
import { button } from "./parts.js";
import { t } from "./words.js";

const TYPES = ["image/jpeg", "image/png", "image/webp", "image/gif"];

/** Every visitor loads the picture, and no page shows it larger. */
const MAX_SIDE = 1_600;

/** A larger file is encoded again, even if its sides are short enough. */
const MAX_KEPT_BYTES = 500_000;

/** @type {Promise<unknown>} */
let running = Promise.resolve();

/** Waits for the uploads so far, so that a form is not sent without its picture. */
export const uploadsDone = () => running;

/**
 * A field whose hidden input, `name`, has the picture's address. That input fires `change`.
 * @param {string} label @param {string} name @param {string | null} [value]
 */
export function pictureField(label, name, value) {
  const address = h("input", { type: "hidden", name, value });
  const file = h("input", { type: "file", accept: "image/*", class: "unseen", tabindex: -1, onchange: () => (running = Promise.all([running, upload()])) });
  const [thumbnail, problem] = [h("div", { class: "thumbnail" }), h("div", { role: "alert" })];
  const choose = button(t("picture.choose"), () => file.click(), { icon: "upload", class: "small", about: label });
  const remove = button(t("picture.remove"), () => (set(""), choose.focus()), { class: "small grave", about: label });

  function draw() {
    // The dashboard may load pictures only from Vez itself.
    const isLocal = /^\/[^/]/.test(address.value);
    thumbnail.replaceChildren(isLocal ? h("img", { src: address.value, alt: "" }) : h("small", {}, address.value || t("picture.none")));
    remove.hidden = !address.value;
  }

  /** @param {string} url */
  function set(url) {
    address.value = url;
    draw();
    address.dispatchEvent(new Event("change", { bubbles: true }));
  }

  async function upload() {
    const chosen = file.files?.[0];
    if (!chosen) return;
    problem.replaceChildren();
    choose.setAttribute("aria-busy", "true");
    try {
      set((await call("POST", "v1/admin/pictures", { body: await shrunk(chosen) })).url);
    } catch (error) {
      problem.replaceChildren(problemNote(error));
    }
    choose.removeAttribute("aria-busy");
    file.value = "";
  }

  draw();
  const element = field(label, file);
  element.append(h("div", { class: "picture" }, thumbnail, h("div", { class: "buttons" }, choose, remove)), address, problem);
  return element;
}

/** @param {File} file @returns {Promise<Blob>} */
async function shrunk(file) {
  const image = await createImageBitmap(file).catch(() => Promise.reject(new Problem({ code: "not_a_picture" })));
  const scale = Math.min(1, MAX_SIDE / Math.max(image.width, image.height));
  if (scale === 1 && file.size <= MAX_KEPT_BYTES && TYPES.includes(file.type)) return file;
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  // JPEG would lose a logo's transparency.
  return canvas.convertToBlob({ type: file.type === "image/jpeg" ? file.type : "image/webp", quality: 0.85 });
}
