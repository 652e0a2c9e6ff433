// A phone's camera.
import jsQR from "jsqr";

/** Reads the QR code on the screen, or in the part that `selector` names, as a camera would. */
export async function scan({ page }, selector) {
  const png = (await (selector ? page.locator(selector) : page).screenshot()).toString("base64");
  const { pixels, width, height } = await page.evaluate(async (png) => {
    const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
    const { width, height } = picture;
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas.drawImage(picture, 0, 0);
    return { pixels: new TextDecoder("latin1").decode(canvas.getImageData(0, 0, width, height).data.map((value) => value >> 1)), width, height };
  }, png);
  return jsQR(Uint8ClampedArray.from(Buffer.from(pixels, "latin1"), (value) => value * 2), width, height)?.data;
}
