// Tells an altered export from a download that broke off, and from any other file, as
// provibr/proof/recognise.py does.

import { MAX_DIRECTORY_BYTES, MIB } from "./verify-findings.js";
import { END, END_64, LOCATOR, MAGIC, parse, widthOf } from "./verify-zip.js";

const EXPORT_NAME = /tagmanifest-sha256\.txt\.sig|data[/\\]envelope\.json|export-[0-9a-f-]{36}[/\\]/;
const START_MARK = "PK\x03\x04", END_MARK = "PK\x05\x06";
// Longer than any such name, and than an export's last entry with the records after it.
const OVERLAP = 512;

const asText = (bytes) => new TextDecoder("latin1").decode(bytes);

/** For a file in which no signature was found. Every answer is a failure. */
export async function recognise(file) {
  const startsAsZip = START_MARK.startsWith(asText(await file.read(0, 4)));
  const directory = startsAsZip && (await ownDirectory(file));
  if (directory) {
    for await (const [, part] of backwards(file, ...directory)) {
      if (EXPORT_NAME.test(asText(part))) return "export";
    }
    return "not_an_export";
  }
  const tail = asText(await file.read(Math.max(0, file.size - OVERLAP), file.size));
  if (tail.slice(-widthOf(END)).startsWith(END_MARK) && EXPORT_NAME.test(tail)) return "export";
  return startsAsZip ? "incomplete" : "not_an_export";
}

/** A ZIP among the members, such as a workbook, has an end too, but its offsets do not fit. */
async function ownDirectory(file) {
  const advance = file.progress("file", file.size);
  for await (const [offset, part] of backwards(file, 0, file.size)) {
    const text = asText(part);
    let found = part.length - widthOf(END) + 1;
    while (found > 0 && (found = text.lastIndexOf(END_MARK, found - 1)) >= 0) {
      const wideEnd = found - widthOf(LOCATOR) - widthOf(END_64);
      const wide = wideEnd >= 0 && parse(part, wideEnd, END_64);
      const [end, { start, length }] =
        wide.magic === MAGIC.end64 ? [wideEnd, wide] : [found, parse(part, found, END)];
      if (start + length === offset + end) {
        return [start, start + Math.min(length, MAX_DIRECTORY_BYTES)];
      }
    }
    advance(part.length);
  }
  return null;
}

async function* backwards(file, start, end) {
  for (let stop = end; stop > start; stop -= MIB) {
    const offset = Math.max(start, stop - MIB - OVERLAP);
    yield [offset, await file.read(offset, stop)];
  }
}
