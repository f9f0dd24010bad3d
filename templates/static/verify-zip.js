// Reads a ZIP only if every byte of it is accounted for, as provibr/proof/zip_reader.py does.

import { crc32 } from "./verify-digest.js";
import {
  holdToLimit, insist, Malformed, MAX_DIRECTORY_BYTES, MAX_EXPANSION, MAX_EXPANSION_64,
  MAX_MEMBERS, MIB,
} from "./verify-findings.js";
import { inflate64 } from "./verify-inflate64.js";
import { decoded, standsFor } from "./verify-names.js";

export const MAGIC = {
  entry: 0x02014b50, local: 0x04034b50, descriptor: 0x08074b50,
  end: 0x06054b50, end64: 0x06064b50, locator: 0x07064b50,
};
// Each record's fields in order, with their widths in bytes.
export const END = {
  magic: 4, disk: 2, firstDisk: 2, countOnDisk: 2, count: 2, length: 4, start: 4, commentLength: 2,
};
export const END_64 = {
  magic: 4, rest: 8, versions: 4,
  disk: 4, firstDisk: 4, countOnDisk: 8, count: 8, length: 8, start: 8,
};
export const LOCATOR = { magic: 4, disk: 4, offset: 8, disks: 4 };
const HEADER = {
  version: 2, flags: 2, method: 2, modified: 4, crc: 4, packedSize: 4, size: 4,
  nameLength: 2, extraLength: 2,
};
const LOCAL = { magic: 4, ...HEADER };
const ENTRY = {
  magic: 4, madeBy: 2, ...HEADER,
  commentLength: 2, disk: 2, isText: 2, dosAttributes: 2, mode: 2, headerOffset: 4,
};
const DESCRIPTOR = { magic: 4, crc: 4, packedSize: 4, size: 4 };
const DESCRIPTOR_64 = { magic: 4, crc: 4, packedSize: 8, size: 8 };

const STORED = 0, DEFLATED = 8, DEFLATED_64 = 9;
const HAS_DESCRIPTOR = 0x8, UTF8 = 0x800, COMPRESSION_LEVEL = 0x6, ENCRYPTED = 0x41;
const REGULAR_FILE = 0o100000, LINK = 0o120000, FILE_TYPE = 0o170000, DOS_FOLDER_OR_LABEL = 0x18;
const ZIP64_FIELD = 0x0001, SECOND_NAME_FIELD = 0x7075;
const HARMLESS_FIELDS = [ZIP64_FIELD, 0x000a, 0x5455, 0x7875];
const FOREIGN_FIELDS = [SECOND_NAME_FIELD, 0x5855, 0x7855, 0x4453, 0xa220, 0xcafe, 0x9901];
const NUMBERS = ["crc", "packedSize", "size"];
// A browser inflates each piece whole, and one can grow a thousandfold.
const PIECE = 32 * 1024;

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
export const widthOf = (layout) => Object.values(layout).reduce((sum, width) => sum + width);
const littleEndian = (bytes) => bytes.reduceRight((sum, byte) => sum * 256 + byte, 0);

export function parse(bytes, position, layout) {
  const record = {};
  for (const [name, width] of Object.entries(layout)) {
    record[name] = littleEndian(bytes.subarray(position, (position += width)));
  }
  return record;
}

export const canBeOpened = ({ method, flags }) =>
  [STORED, DEFLATED, DEFLATED_64].includes(method) && !(flags & ENCRYPTED);

export const isPackedAsByProvibr = ({ method, flags }) =>
  method === DEFLATED && flags === (HAS_DESCRIPTOR | UTF8);

/** What only other zip programs write is read if it changes no file, and sets `isForeign`. */
export class ZipReader {
  members = [];
  isForeign = false;
  #file;
  #window = new Uint8Array();
  #windowOffset = 0;

  constructor(file) {
    this.#file = file;
  }

  async open() {
    const { count, start, length } = await this.#findDirectory();
    let position = start;
    while (this.members.length < count) position = await this.#addMember(position);
    insist(position === start + length);
    position = 0;
    for (const member of [...this.members].sort((a, b) => a.headerOffset - b.headerOffset)) {
      insist(member.headerOffset === position, member.name);
      position = await this.#checkFraming(member);
    }
    insist(position === start);
    return this;
  }

  async *chunks(member) {
    let offset = member.dataOffset, size = 0, crc = 0;
    const end = offset + member.packedSize;
    const packed = new ReadableStream({
      pull: async (controller) => {
        if (offset === end) return controller.close();
        const piece = await this.#read(offset, Math.min(PIECE, end - offset));
        offset += piece.length;
        controller.enqueue(piece);
      },
    });
    const inflater = member.method === DEFLATED && new DecompressionStream("deflate-raw");
    const reader = (inflater ? packed.pipeThrough(inflater) : packed).getReader();
    const pieces = piecesOf(reader, member.name);
    for await (const chunk of member.method === DEFLATED_64 ? inflate64(pieces) : pieces) {
      size += chunk.length;
      insist(size <= member.size, member.name);
      crc = crc32(chunk, crc);
      yield chunk;
      await this.#file.giveWay();
    }
    insist(size === member.size && crc === member.crc, member.name);
  }

  async #read(offset, length) {
    insist(offset >= 0 && offset + length <= this.#file.size);
    const start = offset - this.#windowOffset;
    if (start >= 0 && start + length <= this.#window.length) {
      return this.#window.subarray(start, start + length);
    }
    const bytes = await this.#file.read(offset, offset + Math.max(length, MIB / 2));
    [this.#window, this.#windowOffset] = [bytes, offset];
    return bytes.subarray(0, length);
  }

  async #record(offset, layout) {
    const bytes = await this.#read(offset, widthOf(layout));
    return Object.assign(parse(bytes, 0, layout), { end: offset + bytes.length });
  }

  async #findDirectory() {
    let end = this.#file.size - widthOf(END);
    let directory = await this.#record(end, END);
    insist(directory.magic === MAGIC.end && !directory.commentLength);
    const locator = end >= widthOf(LOCATOR) && (await this.#record(end - widthOf(LOCATOR), LOCATOR));
    if (locator.magic === MAGIC.locator) {
      end -= widthOf(LOCATOR) + widthOf(END_64);
      const wide = await this.#record(end, END_64);
      insist(wide.magic === MAGIC.end64 && wide.rest === widthOf(END_64) - 12);
      insist(locator.offset === end && !locator.disk && locator.disks === 1);
      for (const name of ["disk", "firstDisk", "countOnDisk", "count", "length", "start"]) {
        insist([wide[name], 256 ** END[name] - 1].includes(directory[name]));
      }
      directory = wide;
    }
    holdToLimit(directory.count, MAX_MEMBERS);
    holdToLimit(directory.length, MAX_DIRECTORY_BYTES);
    insist(directory.start + directory.length === end && directory.countOnDisk === directory.count);
    insist(!directory.disk && !directory.firstDisk);
    return directory;
  }

  /** A local header or a directory entry, with its name and its Zip64 numbers. */
  async #header(offset, layout, magic, knownName = null) {
    const header = await this.#record(offset, layout);
    insist(header.magic === magic, knownName);
    const name = await this.#read(header.end, header.nameLength);
    header.isNameGuessed = !(header.flags & UTF8) && name.some((byte) => byte >= 0x80);
    // One letter for each byte, so that two headers can be compared.
    header.rawName = decoded(name, "cp437");
    try {
      header.name = header.isNameGuessed ? decoded(name, "utf-8") : utf8.decode(name);
    } catch {
      throw new Malformed(knownName);
    }
    const extra = await this.#read(header.end + header.nameLength, header.extraLength);
    header.end += header.nameLength + header.extraLength;
    const fields = this.#fields(extra, header.name);
    this.isForeign ||= header.isNameGuessed || header.method === DEFLATED_64;
    if (fields.has(SECOND_NAME_FIELD)) {
      // Some programs unpack by the one name and some by the other.
      const second = new TextDecoder().decode(fields.get(SECOND_NAME_FIELD).subarray(5));
      insist(knownName === null ? standsFor(name, second) : second === knownName, header.name);
      [header.name, header.isNameGuessed] = [second, false];
    }
    if (header.isNameGuessed) header.nameBytes = name.slice();
    let zip64 = fields.get(ZIP64_FIELD);
    header.isZip64 = Boolean(zip64);
    for (const number of ["size", "packedSize", "headerOffset"]) {
      if (!zip64 || header[number] !== 0xffffffff) continue;
      insist(zip64.length >= 8, header.name);
      [header[number], zip64] = [littleEndian(zip64.subarray(0, 8)), zip64.subarray(8)];
    }
    return header;
  }

  async #addMember(offset) {
    const entry = await this.#header(offset, ENTRY, MAGIC.entry);
    const { name, flags, method, packedSize, size } = entry;
    // The bits above the permissions: the file's type, set-id and sticky.
    const isPlain = [0, REGULAR_FILE].includes(entry.mode & ~0o777);
    if (/[/\\]$/.test(name)) insist((entry.mode & FILE_TYPE) !== LINK, name);
    else insist(isPlain && !(entry.dosAttributes & DOS_FOLDER_OR_LABEL), name);
    insist(!(flags & ~(HAS_DESCRIPTOR | UTF8 | COMPRESSION_LEVEL | ENCRYPTED)), name);
    insist(!entry.commentLength && !entry.disk, name);
    const expansion = method === DEFLATED_64 ? MAX_EXPANSION_64 : MAX_EXPANSION;
    if (canBeOpened(entry)) holdToLimit(size, packedSize * expansion);
    const { rawName, nameBytes, isNameGuessed, modified, crc, headerOffset } = entry;
    this.members.push({
      name, rawName, nameBytes, isNameGuessed,
      flags, method, modified, crc, packedSize, size, headerOffset,
    });
    return entry.end;
  }

  async #checkFraming(member) {
    const local = await this.#header(member.headerOffset, LOCAL, MAGIC.local, member.name);
    const isDeferred = member.flags & HAS_DESCRIPTOR;
    for (const field of ["rawName", "flags", "method", "modified", ...NUMBERS]) {
      const isLeftBlank = isDeferred && NUMBERS.includes(field) && !local[field];
      insist(local[field] === member[field] || isLeftBlank, member.name);
    }
    member.isNameGuessed &&= local.isNameGuessed;
    member.dataOffset = local.end;
    const end = local.end + member.packedSize;
    if (!isDeferred) return end;
    const isWide = local.isZip64 || Math.max(member.size, member.packedSize) > 0xffffffff;
    const descriptor = await this.#record(end, isWide ? DESCRIPTOR_64 : DESCRIPTOR);
    insist(descriptor.magic === MAGIC.descriptor, member.name);
    insist(NUMBERS.every((field) => descriptor[field] === member[field]), member.name);
    return descriptor.end;
  }

  #fields(extra, name) {
    const fields = new Map();
    while (extra.length) {
      const kind = littleEndian(extra.subarray(0, 2));
      const end = 4 + littleEndian(extra.subarray(2, 4));
      const isForeign = FOREIGN_FIELDS.includes(kind);
      insist(isForeign || HARMLESS_FIELDS.includes(kind), name);
      insist(!fields.has(kind) && end <= extra.length, name);
      this.isForeign ||= isForeign;
      fields.set(kind, extra.subarray(4, end));
      extra = extra.subarray(end);
    }
    return fields;
  }
}

async function* piecesOf(reader, name) {
  for (;;) {
    const { done, value } = await reader.read().catch((error) => {
      // A TypeError is bad deflate data; anything else means that the file could not be read.
      throw error instanceof TypeError ? new Malformed(name) : error;
    });
    if (done) return;
    yield value;
  }
}
