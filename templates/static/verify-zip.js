// Reads a ZIP only if every byte of it is accounted for, as provibr/proof/zip_reader.py does.

import { crc32 } from "./verify-digest.js";
import {
  holdToLimit, Malformed, MAX_DIRECTORY_BYTES, MAX_EXPANSION, MAX_MEMBERS, MIB,
} from "./verify-findings.js";

const MAGIC = {
  entry: 0x02014b50, local: 0x04034b50, descriptor: 0x08074b50,
  end: 0x06054b50, end64: 0x06064b50, locator: 0x07064b50,
};
// Each record's fields in order, with their widths in bytes.
const END = {
  magic: 4, disk: 2, firstDisk: 2, countOnDisk: 2, count: 2, length: 4, start: 4, commentLength: 2,
};
const END_64 = {
  magic: 4, rest: 8, versions: 4,
  disk: 4, firstDisk: 4, countOnDisk: 8, count: 8, length: 8, start: 8,
};
const LOCATOR = { magic: 4, disk: 4, offset: 8, disks: 4 };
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

const STORED = 0, DEFLATED = 8;
const HAS_DESCRIPTOR = 0x8, UTF8 = 0x800, COMPRESSION_LEVEL = 0x6;
const REGULAR_FILE = 0o100000, DOS_FOLDER_OR_LABEL = 0x18;
const ZIP64_FIELD = 0x0001;
const HARMLESS_FIELDS = [ZIP64_FIELD, 0x000a, 0x5455, 0x7875];
const NUMBERS = ["crc", "packedSize", "size"];
// A browser inflates each piece whole, and one can grow a thousandfold.
const PIECE = 32 * 1024;

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const widthOf = (layout) => Object.values(layout).reduce((sum, width) => sum + width);
const littleEndian = (bytes) => bytes.reduceRight((sum, byte) => sum * 256 + byte, 0);

function insist(condition, member = null) {
  if (!condition) throw new Malformed(member);
}

export class ZipReader {
  members = [];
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
    for (;;) {
      const { done, value } = await reader.read().catch((error) => {
        // A TypeError is bad deflate data; anything else means that the file could not be read.
        throw error instanceof TypeError ? new Malformed(member.name) : error;
      });
      if (done) break;
      size += value.length;
      insist(size <= member.size, member.name);
      crc = crc32(value, crc);
      yield value;
    }
    insist(size === member.size && crc === member.crc, member.name);
  }

  async #read(offset, length) {
    insist(offset >= 0 && offset + length <= this.#file.size);
    const start = offset - this.#windowOffset;
    if (start >= 0 && start + length <= this.#window.length) {
      return this.#window.subarray(start, start + length);
    }
    const slice = this.#file.slice(offset, offset + Math.max(length, MIB / 2));
    [this.#window, this.#windowOffset] = [new Uint8Array(await slice.arrayBuffer()), offset];
    return this.#window.subarray(0, length);
  }

  async #record(offset, layout) {
    const bytes = await this.#read(offset, widthOf(layout));
    const record = { end: offset + bytes.length };
    let position = 0;
    for (const [name, width] of Object.entries(layout)) {
      record[name] = littleEndian(bytes.subarray(position, (position += width)));
    }
    return record;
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
    insist(header.flags & UTF8 || name.every((byte) => byte < 0x80), knownName);
    try {
      header.name = utf8.decode(name);
    } catch {
      throw new Malformed(knownName);
    }
    const extra = await this.#read(header.end + header.nameLength, header.extraLength);
    header.end += header.nameLength + header.extraLength;
    let zip64 = zip64Field(extra, header.name);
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
    const { name, flags, method, modified, crc, packedSize, size, headerOffset } = entry;
    // The bits above the permissions: the file's type, set-id and sticky.
    const isPlain = [0, REGULAR_FILE].includes(entry.mode & ~0o777);
    insist((isPlain && !(entry.dosAttributes & DOS_FOLDER_OR_LABEL)) || name.endsWith("/"), name);
    insist(!(flags & ~(HAS_DESCRIPTOR | UTF8 | COMPRESSION_LEVEL)), name);
    insist([STORED, DEFLATED].includes(method) && !entry.commentLength && !entry.disk, name);
    holdToLimit(size, packedSize * MAX_EXPANSION);
    this.members.push({ name, flags, method, modified, crc, packedSize, size, headerOffset });
    return entry.end;
  }

  async #checkFraming(member) {
    const local = await this.#header(member.headerOffset, LOCAL, MAGIC.local, member.name);
    const isDeferred = member.flags & HAS_DESCRIPTOR;
    for (const field of ["name", "flags", "method", "modified", ...NUMBERS]) {
      const isLeftBlank = isDeferred && NUMBERS.includes(field) && !local[field];
      insist(local[field] === member[field] || isLeftBlank, member.name);
    }
    member.dataOffset = local.end;
    const end = local.end + member.packedSize;
    if (!isDeferred) return end;
    const descriptor = await this.#record(end, local.isZip64 ? DESCRIPTOR_64 : DESCRIPTOR);
    insist(descriptor.magic === MAGIC.descriptor, member.name);
    insist(NUMBERS.every((field) => descriptor[field] === member[field]), member.name);
    return descriptor.end;
  }
}

function zip64Field(extra, name) {
  const fields = new Map();
  while (extra.length) {
    const kind = littleEndian(extra.subarray(0, 2));
    const end = 4 + littleEndian(extra.subarray(2, 4));
    insist(HARMLESS_FIELDS.includes(kind) && !fields.has(kind) && end <= extra.length, name);
    fields.set(kind, extra.subarray(4, end));
    extra = extra.subarray(end);
  }
  return fields.get(ZIP64_FIELD);
}
