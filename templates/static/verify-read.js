// Reads the chosen files in pieces, so that the page stays responsive and the check can be stopped.

export const MIB = 2 ** 20;

export const decode = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
export const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

export function parsed(bytes) {
  try {
    return JSON.parse(decode(bytes));
  } catch {
    return null;
  }
}

/** A function that yields a file's pieces, and reports how much of all `files` it has read. */
export function reader(files, signal, onProgress) {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  return async function* (file) {
    for (let offset = 0; offset < file.size; offset += 2 * MIB) {
      const piece = await bytesOf(file.slice(offset, offset + 2 * MIB));
      signal.throwIfAborted();
      onProgress((done += piece.length) / total);
      yield piece;
    }
  };
}
