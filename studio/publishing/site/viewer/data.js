// Reading the numbers that the page's data scripts have loaded. viewer_data.py is the writer.

export function loaded(path) {
  const value = globalThis.siteData?.[path];
  if (!value) throw new Error(`The file ${path} is missing from this site.`);
  return value;
}

/** A packed table's numbers, row by row. */
export async function unpack({ rows, steps, data }) {
  const compressed = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const size = rows * steps.length, table = new Float64Array(size);
  steps.forEach((step, column) => {
    let change = 0, value = 0;
    for (let row = 0, at = column * rows; row < rows; row++, at++) {
      const code = bytes[at] | bytes[at + size] << 8 | bytes[at + 2 * size] << 16 | bytes[at + 3 * size] << 24;
      change += (code >>> 1) ^ -(code & 1);
      value += change;
      table[row * steps.length + column] = value * step;
    }
  });
  return table;
}

export async function unpackMesh(mesh) {
  return { ...mesh, vertices: await unpack(mesh.vertices), faces: await unpack(mesh.faces) };
}
