// The phone's rear camera, and the QR codes that it sees.
import { h } from "../lib/dom.js";

/** Between two looks. It keeps a cheap phone cool, and its buttons quick. */
const REST_MS = 120;

/** The longer side of the picture that is decoded. Larger is slower, and a ticket at arm's length needs no more. */
const MAX_SIDE = 720;

/**
 * Shows the camera in `video` until `signal` ends it, and calls `seen` after each look, with the text of a code or with "".
 * It fails if the camera cannot start, and returns if the system takes the camera.
 * @param {HTMLVideoElement} video @param {AbortSignal} signal @param {(text: string) => void} seen
 */
export async function watchCamera(video, signal, seen) {
  // Safari has no BarcodeDetector. Only this page needs the decoder, so it is loaded here.
  const { decodeQR } = await import("../vendor/qr/decode.js");
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 } } });
  const screenLock = navigator.wakeLock?.request("screen").catch(() => undefined);
  const context = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d", { willReadFrequently: true }));
  const decode = (/** @type {ImageData} */ picture) => {
    try {
      return String(decodeQR(picture));
    } catch {
      // The decoder throws when the picture has no code.
      return "";
    }
  };
  try {
    if (signal.aborted) return;
    video.srcObject = stream;
    await video.play();
    while (!signal.aborted && stream.active) {
      if (video.videoWidth > 0 && video.clientHeight > 0) seen(decode(visiblePart(video, context)));
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
  } finally {
    for (const track of stream.getTracks()) track.stop();
    void screenLock?.then((lock) => lock?.release());
  }
}

/**
 * Only what the screen shows of the video. An order has its tickets one under the other, and one that is
 * out of sight must not be let in.
 * @param {HTMLVideoElement} video @param {CanvasRenderingContext2D} context
 */
function visiblePart(video, context) {
  const zoom = Math.max(video.clientWidth / video.videoWidth, video.clientHeight / video.videoHeight);
  const [width, height] = [video.clientWidth / zoom, video.clientHeight / zoom];
  const scale = Math.min(1, MAX_SIDE / Math.max(width, height));
  const canvas = Object.assign(context.canvas, { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  context.drawImage(video, (video.videoWidth - width) / 2, (video.videoHeight - height) / 2, width, height, 0, 0, canvas.width, canvas.height);
  return context.getImageData(0, 0, canvas.width, canvas.height);
}
