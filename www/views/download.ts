/** Saving files, pictures among them. */

/** What a picture takes from style sheets, which a file on its own does not have. */
const PAINT = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-opacity",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
  "paint-order",
  "opacity",
];
const TYPE = ["font-family", "font-size", "font-weight", "text-anchor"];
const MARGIN = 16;

export function download(name: string, blob: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** `picture` as it looks now, as a file that needs neither the page's styles nor its background. */
export function standaloneSvg(picture: SVGSVGElement, background: string): Blob {
  const copy = picture.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll("*");
  picture.querySelectorAll("*").forEach((original, index) => {
    const twin = copies.item(index);
    const style = getComputedStyle(original);
    for (const name of original instanceof SVGTextContentElement ? [...PAINT, ...TYPE] : PAINT) {
      twin.setAttribute(name, style.getPropertyValue(name));
    }
    for (const name of ["class", "tabindex", "role"]) twin.removeAttribute(name);
  });

  const drawn = picture.viewBox.baseVal;
  const width = Math.ceil(drawn.width || picture.width.baseVal.value) + 2 * MARGIN;
  const height = Math.ceil(drawn.height || picture.height.baseVal.value) + 2 * MARGIN;
  const paper = document.createElementNS(picture.namespaceURI, "rect");
  const frame = { x: -MARGIN, y: -MARGIN, width, height };
  for (const [name, value] of Object.entries(frame)) paper.setAttribute(name, String(value));
  paper.setAttribute("fill", background);
  copy.prepend(paper);
  copy.removeAttribute("class");
  copy.setAttribute("viewBox", Object.values(frame).join(" "));
  copy.setAttribute("width", String(width));
  copy.setAttribute("height", String(height));

  // The comments are Lit's markers. Users' data can hold control characters, which XML cannot.
  const text = new XMLSerializer()
    .serializeToString(copy)
    .replace(/<!--.*?-->/g, "")
    .replace(/\p{Cc}/gu, " ");
  return new Blob([text], { type: "image/svg+xml" });
}
