/**
 * Docs tools each switch theme in a way of their own, but all of them change the colour of the text.
 * So a page is dark when the text round the example is light.
 */
export function pageTheme(element: Element): "light" | "dark" {
  // Painting the colour turns any CSS notation into red, green and blue.
  const pixel = new OffscreenCanvas(1, 1).getContext("2d");
  if (!pixel) return "light";
  pixel.fillStyle = getComputedStyle(element).color;
  pixel.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = pixel.getImageData(0, 0, 1, 1).data;
  return 0.2 * red + 0.7 * green + 0.1 * blue > 128 ? "dark" : "light";
}
