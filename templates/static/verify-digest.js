// SHA-256 (FIPS 180-4) and CRC-32 over a stream. Web Crypto only hashes what fits in memory.

const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

/** The first 32 fractional bits of a root, in integers: Math.cbrt may differ between browsers. */
function rootBits(prime, degree) {
  const target = BigInt(prime) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 36n; bit; bit >>= 1n) if ((root | bit) ** degree <= target) root |= bit;
  return Number(BigInt.asIntN(32, root));
}

const START = Int32Array.from(PRIMES.slice(0, 8), (prime) => rootBits(prime, 2n));
const ROUND = Int32Array.from(PRIMES, (prime) => rootBits(prime, 3n));
const BLOCK = 64;
const words = new Int32Array(64);

const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

function absorb(state, bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let offset = 0; offset < bytes.length; offset += BLOCK) {
    for (let i = 0; i < 16; i++) words[i] = view.getInt32(offset + 4 * i);
    for (let i = 16; i < 64; i++) {
      const x = words[i - 15], y = words[i - 2];
      const low = rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3);
      const high = rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10);
      words[i] = (words[i - 16] + low + words[i - 7] + high) | 0;
    }
    let a = state[0], b = state[1], c = state[2], d = state[3];
    let e = state[4], f = state[5], g = state[6], h = state[7];
    for (let i = 0; i < 64; i++) {
      const choice = (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (g ^ (e & (f ^ g)));
      const majority = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) | (c & (a | b)));
      const sum = (h + choice + ROUND[i] + words[i]) | 0;
      h = g; g = f; f = e; e = (d + sum) | 0;
      d = c; c = b; b = a; a = (sum + majority) | 0;
    }
    state[0] += a; state[1] += b; state[2] += c; state[3] += d;
    state[4] += e; state[5] += f; state[6] += g; state[7] += h;
  }
}

export class Sha256 {
  #state = START.slice();
  #pending = new Uint8Array(BLOCK);
  #length = 0;

  update(bytes) {
    const held = this.#length % BLOCK;
    this.#length += bytes.length;
    if (held) {
      this.#pending.set(bytes.subarray(0, BLOCK - held), held);
      if (held + bytes.length < BLOCK) return this;
      absorb(this.#state, this.#pending);
      bytes = bytes.subarray(BLOCK - held);
    }
    const whole = bytes.length - (bytes.length % BLOCK);
    absorb(this.#state, bytes.subarray(0, whole));
    this.#pending.set(bytes.subarray(whole));
    return this;
  }

  /** Ends the stream. */
  hex() {
    const padding = new Uint8Array(BLOCK - ((this.#length + 8) % BLOCK) + 8);
    padding[0] = 0x80;
    new DataView(padding.buffer).setBigUint64(padding.length - 8, BigInt(this.#length) * 8n);
    this.update(padding);
    return Array.from(this.#state, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
  }
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, entry) => {
  for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
  return entry;
});

export function crc32(bytes, previous) {
  let crc = ~previous;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}
