// Draws the part pixel by pixel, with a depth buffer. That needs no graphics card, so it also works over a remote
// desktop, and it prints.

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const along = (a, b, share) => a.map((value, i) => value + share * b[i]);
const unit = (a) => along([0, 0, 0], a, 1 / Math.hypot(...a));

class Scene {
  constructor(canvas, mesh, spots) {
    Object.assign(this, { canvas, mesh, spots, selected: -1, context: canvas.getContext("2d") });
    this.image = this.context.createImageData(canvas.width, canvas.height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.depths = new Float32Array(this.pixels.length);
    this.seen = new Float32Array(mesh.nodes.length);
    const count = mesh.nodes.length / 3;
    const gaps = Array.from({ length: 9 }, (_, i) => this.around(this.node(Math.floor((i * count) / 9)), 5).at(-1));
    this.spacing = gaps.map((gap) => Math.hypot(...gap)).sort((a, b) => a - b)[4];
    this.reset();
  }

  node(i) {
    return [...this.mesh.nodes.subarray(3 * i, 3 * i + 3)];
  }

  /** The offsets from a place to the nodes that are nearest to it. */
  around([x, y, z], count) {
    const { nodes } = this.mesh;
    const found = [];
    for (let i = 0; i < nodes.length; i += 3) {
      const distance = (nodes[i] - x) ** 2 + (nodes[i + 1] - y) ** 2 + (nodes[i + 2] - z) ** 2;
      if (found.length === count && distance >= found.at(-1).distance) continue;
      found.push({ distance, offset: [nodes[i] - x, nodes[i + 1] - y, nodes[i + 2] - z] });
      found.sort((a, b) => a.distance - b.distance).splice(count);
    }
    return found.map(({ offset }) => offset);
  }

  /** Looks from that direction, with the part's thinnest extent pointing up. */
  lookFrom(direction) {
    const towards = unit(direction);
    const isAbove = Math.abs(dot(towards, this.vertical)) > 0.98;
    const right = unit(cross(isAbove ? this.depthwards : this.vertical, towards));
    this.axes = [right, cross(towards, right), towards];
  }

  /** The whole part, at an angle that shows its walls. */
  reset() {
    const extents = [0, 0, 0];
    this.mesh.nodes.forEach((value, i) => (extents[i % 3] = Math.max(extents[i % 3], value)));
    const thinnest = extents.lastIndexOf(Math.min(...extents));
    const axis = (index) => [0, 1, 2].map((i) => Number(i === index % 3));
    [this.vertical, this.depthwards] = [axis(thinnest), axis(thinnest + 2)];
    const isFlat = extents[thinnest] < 0.01 * Math.max(...extents);
    // From the side of the worst hot spot, so that a print shows it.
    const worst = this.spots[0] ?? [0, 0, 0], aside = along(worst, this.vertical, -dot(worst, this.vertical));
    const side = dot(aside, aside) > 0 ? unit(aside) : along([0, 0, 0], this.depthwards, -1);
    this.lookFrom(isFlat ? this.vertical : along(along(this.vertical, side, 1.1), cross(this.vertical, side), 0.45));
    this.centre = [0, 0, 0];
    this.scale = 1;
    this.project();
    const { width, height } = this.canvas;
    const box = [0, 1].map((side) => {
      const values = this.seen.filter((_, i) => i % 3 === side);
      return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
    });
    this.move(width / 2 - (box[0][0] + box[0][1]) / 2, height / 2 - (box[1][0] + box[1][1]) / 2);
    this.scale = this.wholeScale = 0.9 * Math.min(width / (box[0][1] - box[0][0] + 1), height / (box[1][1] - box[1][0] + 1));
  }

  /** By angles about the screen's two axes. */
  turn(sideways, downwards) {
    const turned = (a, b, angle) => unit(along(along([0, 0, 0], a, Math.cos(angle)), b, Math.sin(angle)));
    const right = turned(this.axes[0], this.axes[2], sideways);
    const up = turned(this.axes[1], cross(right, this.axes[1]), -downwards);
    this.axes = [right, up, cross(right, up)];
  }

  move(x, y) {
    this.centre = along(along(this.centre, this.axes[0], -x / this.scale), this.axes[1], y / this.scale);
  }

  zoom(factor) {
    this.scale = Math.min(Math.max(this.scale * factor, this.wholeScale / 4), this.wholeScale * 60);
  }

  /** Turns the part to a place, from a side on which nothing hides it. */
  face(place) {
    const offsets = this.around(place, 12);
    const normals = offsets.flatMap((a) => offsets.map((b) => cross(along(a, offsets[0], -1), along(b, offsets[0], -1))));
    const widest = normals.reduce((a, b) => (dot(b, b) > dot(a, a) ? b : a));
    const normal = dot(widest, widest) > 0 ? unit(widest) : this.vertical;
    const side = Math.sign(dot(normal, along(place, this.vertical, 20000))) || 1;
    this.centre = place;
    this.scale = Math.max(this.scale, 1.3 * this.wholeScale);
    // A little from above, since a wall that is seen head-on shows no shape.
    for (const [sign, tilt] of [[side, 0.35], [-side, 0.35], [-side, -1], [side, -1], [side, 1.5], [-side, 1.5], [side, 0]]) {
      this.lookFrom(along(along([0, 0, 0], normal, sign), this.vertical, Math.abs(dot(normal, this.vertical)) > 0.9 ? 0 : tilt));
      this.paint();
      if (this.isVisible(place)) return;
    }
  }

  /** Column, row and nearness. */
  onScreen(place) {
    const [x, y, z] = this.axes.map((axis) => this.scale * dot(along(place, this.centre, -1), axis));
    return [this.canvas.width / 2 + x, this.canvas.height / 2 - y, z];
  }

  isVisible(place) {
    const [x, y, z] = this.onScreen(place);
    return !(this.depths[Math.floor(y) * this.canvas.width + Math.floor(x)] > z + 2 * this.spacing * this.scale);
  }

  project() {
    const { seen, mesh: { nodes } } = this;
    const origin = this.onScreen([0, 0, 0]);
    this.axes.forEach((axis, side) => {
      const [a, b, c] = along([0, 0, 0], axis, side === 1 ? -this.scale : this.scale);
      for (let i = 0; i < nodes.length; i += 3) seen[i + side] = origin[side] + a * nodes[i] + b * nodes[i + 1] + c * nodes[i + 2];
    });
  }

  triangle(a, b, c, colour) {
    const { seen, pixels, depths, canvas: { width, height } } = this;
    const x = seen[a], y = seen[a + 1], z = seen[a + 2];
    const bx = seen[b] - x, by = seen[b + 1] - y, cx = seen[c] - x, cy = seen[c + 1] - y;
    const area = bx * cy - by * cx;
    const left = Math.max(Math.ceil(x + Math.min(0, bx, cx)), 0), right = Math.min(x + Math.max(0, bx, cx), width - 1);
    const top = Math.max(Math.ceil(y + Math.min(0, by, cy)), 0), bottom = Math.min(y + Math.max(0, by, cy), height - 1);
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const u = ((column - x) * cy - (row - y) * cx) / area, v = ((row - y) * bx - (column - x) * by) / area;
        if (!(u >= -1e-4 && v >= -1e-4 && u + v <= 1.0001)) continue;
        const depth = z + u * (seen[b + 2] - z) + v * (seen[c + 2] - z), at = row * width + column;
        if (depth <= depths[at]) continue;
        depths[at] = depth;
        pixels[at] = colour;
      }
    }
  }

  disc(x, y, z, radius, colour) {
    const { pixels, depths, canvas: { width, height } } = this;
    for (let row = Math.max(Math.ceil(y - radius), 0); row <= Math.min(y + radius, height - 1); row++) {
      for (let column = Math.max(Math.ceil(x - radius), 0); column <= Math.min(x + radius, width - 1); column++) {
        const off = Math.sqrt((column - x) ** 2 + (row - y) ** 2), at = row * width + column;
        if (off > radius || z - off <= depths[at]) continue;
        depths[at] = z - off;
        pixels[at] = colour;
      }
    }
  }

  paint() {
    const { seen, colours, mesh: { corners, classes } } = this;
    this.project();
    this.pixels.fill(0xffffffff);
    this.depths.fill(-Infinity);
    const lit = (colour, light) =>
      0xff000000 | (((colour & 255) * light) << 16) | ((((colour >> 8) & 255) * light) << 8) | ((colour >> 16) * light);
    const radius = Math.min(Math.max(0.5 * this.spacing * this.scale, 1.5), 12), reach = 32767 * this.scale;
    for (let cell = 0; cell < classes.length; cell++) {
      const a = 3 * corners[4 * cell], b = 3 * corners[4 * cell + 1], c = 3 * corners[4 * cell + 2], d = 3 * corners[4 * cell + 3];
      // An element that is over the limit may be smaller than a pixel, and must be seen all the same.
      const isUrgent = classes[cell] >= OVER;
      if (a === c && b === d) {
        const light = Math.min(Math.max(0.85 + (0.25 * seen[a + 2]) / reach, 0.55), 1);
        this.disc(seen[a], seen[a + 1], seen[a + 2] + (isUrgent ? radius + 2 : 0), Math.max(radius, isUrgent ? 3 : 0), lit(colours[cell], light));
        continue;
      }
      const ux = seen[c] - seen[a], uy = seen[c + 1] - seen[a + 1], uz = seen[c + 2] - seen[a + 2];
      const vx = seen[d] - seen[b], vy = seen[d + 1] - seen[b + 1], vz = seen[d + 2] - seen[b + 2];
      const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx, area = Math.sqrt(nx * nx + ny * ny + nz * nz);
      // The light comes from the upper left, behind the viewer.
      const colour = lit(colours[cell], 0.5 + 0.5 * (Math.abs(-0.35 * nx - 0.25 * ny + 0.9 * nz) / area || 0));
      this.triangle(a, b, c, colour);
      if (c !== d) this.triangle(a, c, d, colour);
      if (isUrgent && area < 60) this.disc(seen[a] + ux / 2, seen[a + 1] + uy / 2, seen[a + 2] + uz / 2 + 6, 2.5, colour);
    }
  }

  /** Each hot spot gets its number, which is pale if the place is hidden. */
  label() {
    const { context } = this;
    Object.assign(context, { font: "bold 22px sans-serif", textAlign: "center", textBaseline: "middle", lineWidth: 2 });
    for (const [index, place] of [...this.spots.entries()].reverse()) {
      if (!place) continue;
      const [x, y] = this.onScreen(place), isSelected = index === this.selected;
      context.globalAlpha = this.isVisible(place) ? 1 : 0.35;
      context.strokeStyle = "#0038a8";
      context.stroke(new Path2D(`M${x + 4} ${y - 4}l28 -28`));
      const ring = new Path2D(`M${x + 25} ${y - 42}a17 17 0 1 0 0 -0.1z`);
      context.fillStyle = isSelected ? "#0038a8" : "white";
      context.fill(ring);
      context.stroke(ring);
      context.fillStyle = isSelected ? "white" : "#0038a8";
      context.fillText(index + 1, x + 42, y - 41);
    }
    context.globalAlpha = 1;
    context.strokeStyle = context.fillStyle = "#5b6675";
    [..."xyz"].forEach((name, axis) => {
      const [x, y, bottom] = [this.axes[0][axis], -this.axes[1][axis], this.canvas.height - 66];
      context.stroke(new Path2D(`M66 ${bottom}l${38 * x} ${38 * y}`));
      if (Math.hypot(x, y) > 0.2) context.fillText(name, 66 + 52 * x, bottom + 52 * y);
    });
  }

  draw() {
    this.paint();
    this.context.putImageData(this.image, 0, 0);
    this.label();
  }
}
