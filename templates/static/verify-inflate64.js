// Deflate64, in which Windows Explorer packs files of over 2 GB. Browsers have no decoder for it.
// It is RFC 1951 with a window of 64 KiB, two more distance codes, and 16 extra bits for length 285.

import { insist, MIB } from "./verify-findings.js";

const WINDOW = 65_536, LONGEST_COPY = 65_538, END_OF_BLOCK = 256;
// More than a block's header can take.
const LOOK_AHEAD_BITS = 8 * 1024;
const CODE_LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/** For each code, its smallest value and its number of extra bits. */
function ranges(count, first, group) {
  let next = first;
  return Array.from({ length: count }, (_, code) => {
    const base = next, extra = Math.max(0, Math.floor(code / group) - 1);
    next += 1 << extra;
    return { base, extra };
  });
}

/** Maps the next bits of the stream to a symbol, times 16, plus the length of its code. */
function huffmanTable(lengths) {
  const longest = Math.max(1, ...lengths), table = new Uint16Array(1 << longest);
  for (let length = 1, code = 0; length <= longest; length++, code <<= 1) {
    lengths.forEach((own, symbol) => {
      if (own !== length) return;
      insist(code < 1 << length);
      let reversed = 0;
      for (let bit = 0; bit < length; bit++) reversed = (reversed << 1) | ((code >> bit) & 1);
      for (let at = reversed; at < table.length; at += 1 << length) table[at] = symbol * 16 + length;
      code++;
    });
  }
  return table;
}

const LENGTHS = [...ranges(28, 3, 4), { base: 3, extra: 16 }];
const DISTANCES = ranges(32, 1, 2);
const FIXED_TABLES = [
  new Uint8Array(288).fill(8).fill(9, 144, 256).fill(7, 256, 280),
  new Uint8Array(32).fill(5),
].map(huffmanTable);

class Bits {
  #pieces;
  #bytes = new Uint8Array();
  #position = 0;
  #hasEnded = false;

  constructor(pieces) {
    this.#pieces = pieces;
  }

  get left() {
    return 8 * this.#bytes.length - this.#position;
  }

  get isLow() {
    return this.left < LOOK_AHEAD_BITS && !this.#hasEnded;
  }

  async refill() {
    while (this.isLow) {
      const { done, value = [] } = await this.#pieces.next();
      const rest = this.#bytes.subarray(this.#position >> 3);
      this.#bytes = new Uint8Array(rest.length + value.length);
      this.#bytes.set(rest);
      this.#bytes.set(value, rest.length);
      this.#position &= 7;
      this.#hasEnded = done;
    }
  }

  take(count) {
    const value = this.#peek() & ((1 << count) - 1);
    this.#position += count;
    insist(this.left >= 0);
    return value;
  }

  symbol(table) {
    const entry = table[this.#peek() & (table.length - 1)];
    insist(entry);
    this.take(entry & 15);
    return entry >> 4;
  }

  #peek() {
    const bytes = this.#bytes, at = this.#position >> 3;
    return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16)) >> (this.#position & 7);
  }
}

function readTables(bits) {
  const literals = bits.take(5) + 257, distances = bits.take(5) + 1, codes = bits.take(4) + 4;
  const codeLengths = new Uint8Array(CODE_LENGTH_ORDER.length), lengths = [];
  for (const symbol of CODE_LENGTH_ORDER.slice(0, codes)) codeLengths[symbol] = bits.take(3);
  const table = huffmanTable(codeLengths);
  while (lengths.length < literals + distances) {
    const symbol = bits.symbol(table);
    insist(symbol !== 16 || lengths.length);
    if (symbol < 16) lengths.push(symbol);
    else if (symbol === 16) lengths.push(...Array(3 + bits.take(2)).fill(lengths.at(-1)));
    else lengths.push(...Array(symbol === 17 ? 3 + bits.take(3) : 11 + bits.take(7)).fill(0));
  }
  insist(lengths.length === literals + distances);
  return [lengths.slice(0, literals), lengths.slice(literals)].map(huffmanTable);
}

class Decoder {
  isDone = false;
  #bits;
  #output = new Uint8Array(WINDOW + MIB / 4 + LONGEST_COPY);
  #start = 0;
  #end = 0;
  #isLastBlock = false;
  // Inside a block, one of these is set.
  #tables = null;
  #storedBytes = 0;

  constructor(bits) {
    this.#bits = bits;
  }

  /** Decodes until the input is low or the output is full. */
  nextChunk() {
    while (!this.isDone && !this.#bits.isLow && this.#end + LONGEST_COPY < this.#output.length) {
      if (this.#tables) this.#decodeSymbol();
      else if (this.#storedBytes) {
        this.#output[this.#end++] = this.#bits.take(8);
        this.#storedBytes--;
      } else if (this.#isLastBlock) this.isDone = true;
      else this.#startBlock();
    }
    const chunk = this.#output.slice(this.#start, this.#end);
    this.#start = Math.min(this.#end, WINDOW);
    this.#output.copyWithin(0, this.#end - this.#start, this.#end);
    this.#end = this.#start;
    return chunk;
  }

  #startBlock() {
    const bits = this.#bits;
    this.#isLastBlock = bits.take(1);
    const type = bits.take(2);
    insist(type < 3);
    if (type) this.#tables = type === 1 ? FIXED_TABLES : readTables(bits);
    else {
      bits.take(bits.left & 7);
      this.#storedBytes = bits.take(16);
      insist(this.#storedBytes + bits.take(16) === 0xffff);
    }
  }

  #decodeSymbol() {
    const bits = this.#bits, output = this.#output, symbol = bits.symbol(this.#tables[0]);
    if (symbol < END_OF_BLOCK) output[this.#end++] = symbol;
    else if (symbol === END_OF_BLOCK) this.#tables = null;
    else {
      const length = this.#inRange(LENGTHS[symbol - END_OF_BLOCK - 1]);
      const distance = this.#inRange(DISTANCES[bits.symbol(this.#tables[1])]);
      insist(distance <= this.#end);
      for (let at = this.#end; at < this.#end + length; at++) output[at] = output[at - distance];
      this.#end += length;
    }
  }

  #inRange(range) {
    insist(range);
    return range.base + this.#bits.take(range.extra);
  }
}

export async function* inflate64(pieces) {
  const bits = new Bits(pieces), decoder = new Decoder(bits);
  while (!decoder.isDone) {
    await bits.refill();
    const chunk = decoder.nextChunk();
    if (chunk.length) yield chunk;
  }
  // Nothing may hide after the content.
  await bits.refill();
  insist(bits.left < 8);
}
