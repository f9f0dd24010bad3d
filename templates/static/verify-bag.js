// From the signature, through both manifests, to every member: provibr/proof/bag_check.py's walk.

import { Sha256 } from "./verify-digest.js";
import {
  holdToLimit, Malformed, MAX_ENVELOPE_VALUES, MAX_LISTING_BYTES, MAX_MEMBERS, MAX_TAG_BYTES,
  Refused, SEARCH_ALLOWANCE_BYTES,
} from "./verify-findings.js";
import { BAG_INFO, ENVELOPE, MANIFEST, SIGNATURE, TAG_MANIFEST } from "./verify-layout.js";
import { ARCHIVE_NAMESPACE, signerOf } from "./verify-signature.js";
import { canBeOpened } from "./verify-zip.js";

const KNOWN_FORMAT_VERSION = 1;
const SIGNED_TAGS = ["README.html", "bagit.txt", BAG_INFO, MANIFEST];
const KEPT_IN_MEMORY = [TAG_MANIFEST, SIGNATURE, MANIFEST, BAG_INFO, ENVELOPE];
const SIZE_LIMITS = {
  "README.html": MAX_LISTING_BYTES,
  "bagit.txt": MAX_TAG_BYTES,
  [BAG_INFO]: MAX_TAG_BYTES,
  [TAG_MANIFEST]: MAX_TAG_BYTES,
  [SIGNATURE]: MAX_TAG_BYTES,
  [MANIFEST]: MAX_LISTING_BYTES,
  [ENVELOPE]: MAX_LISTING_BYTES,
};
const STARTS_A_VALUE = [...new TextEncoder().encode(",[{")];

const decode = (bytes) => new TextDecoder().decode(bytes);

export function jsonObject(bytes) {
  try {
    const value = JSON.parse(decode(bytes));
    return typeof value === "object" && !Array.isArray(value) ? value : null;
  } catch {
    return null;
  }
}

/** After `run`, `signer` and `envelope` are set as far as the chain held. */
export class BagCheck {
  signer = null;
  envelope = null;
  envelopeBytes = null;
  #layout;
  #reader;
  #findings;
  #advance;
  #members;

  constructor(reader, layout, findings, advance) {
    this.#layout = layout;
    this.#members = layout.files;
    this.#reader = reader;
    this.#findings = findings;
    this.#advance = advance;
  }

  async run(isAcceptable) {
    for (const [path, limit] of Object.entries(SIZE_LIMITS)) holdToLimit(this.#sizeOf(path), limit);
    const tagManifest = await this.#take(TAG_MANIFEST);
    const signature = await this.#take(SIGNATURE);
    if (tagManifest && signature) {
      this.signer = await signerOf(tagManifest, signature, ARCHIVE_NAMESPACE);
      if (!this.signer) this.#note("signature", TAG_MANIFEST);
    }
    const tagHashes = this.#parseManifest(TAG_MANIFEST, tagManifest);
    if (!tagHashes) return;
    if (tagHashes.size !== SIGNED_TAGS.length || !SIGNED_TAGS.every((tag) => tagHashes.has(tag))) {
      return this.#note("changed", TAG_MANIFEST);
    }
    const tags = {};
    for (const [path, digest] of tagHashes) tags[path] = await this.#take(path, digest);
    const hashes = this.#parseManifest(MANIFEST, tags[MANIFEST]);
    if (!hashes) return;
    const isVouchedFor = this.signer && isAcceptable(this.signer) && tags[BAG_INFO];
    await this.#checkPayload(hashes, isVouchedFor ? payloadSize(tags[BAG_INFO]) : 0);
  }

  #note(kind, where) {
    this.#findings.push({ kind, where });
  }

  #sizeOf(path) {
    return this.#members.get(path)?.size ?? 0;
  }

  /** Checks a member off. Nothing unless it is sound; empty unless its content is needed. */
  async #take(path, expected = null) {
    const member = this.#members.get(path);
    if (!this.#members.delete(path)) return this.#note("missing", path);
    if (!canBeOpened(member)) return this.#note("unopened", path);
    const digest = new Sha256();
    const content = new Uint8Array(KEPT_IN_MEMORY.includes(path) ? member.size : 0);
    let position = 0;
    try {
      for await (const chunk of this.#reader.chunks(member)) {
        digest.update(chunk);
        if (content.length) content.set(chunk, position);
        position += chunk.length;
        this.#advance(chunk.length);
      }
    } catch (error) {
      if (error instanceof Malformed) return this.#note("damaged", path);
      throw error;
    }
    return expected && digest.hex() !== expected ? this.#note("changed", path) : content;
  }

  #parseManifest(name, content) {
    if (!content) return null;
    const text = decode(content);
    const line = /([0-9a-f]{64}) {2}([^\n]+)\n/y;
    const hashes = new Map();
    while (line.lastIndex < text.length) {
      const [, digest, path] = line.exec(text) ?? [];
      if (!path || hashes.has(path) || (name === MANIFEST && !path.startsWith("data/"))) {
        return this.#note("changed", name);
      }
      holdToLimit(hashes.set(path, digest).size, MAX_MEMBERS);
    }
    return hashes;
  }

  async #checkPayload(hashes, signedSize) {
    await this.#layout.accountForUnlisted(hashes);
    if (!hashes.has(ENVELOPE)) this.#note("missing", ENVELOPE);
    let allowance = signedSize + SEARCH_ALLOWANCE_BYTES;
    // Smallest first, so that a member swapped for a bomb is the one left unopened.
    for (const path of [...hashes.keys()].sort((a, b) => this.#sizeOf(a) - this.#sizeOf(b))) {
      allowance -= this.#sizeOf(path);
      if (allowance >= 0) {
        const content = await this.#take(path, hashes.get(path));
        if (path === ENVELOPE && content) this.#readEnvelope(content);
      } else if (signedSize) this.#note("changed", path);
    }
  }

  #readEnvelope(content) {
    const values = content.reduce((sum, byte) => sum + STARTS_A_VALUE.includes(byte), 0);
    holdToLimit(values, MAX_ENVELOPE_VALUES);
    [this.envelope, this.envelopeBytes] = [jsonObject(content), content];
    if (!this.envelope) return this.#note("damaged", ENVELOPE);
    const { format_version: version, export_id: id } = this.envelope;
    if (version !== KNOWN_FORMAT_VERSION && !this.#findings.length) throw new Refused("newer_format");
    this.#layout.isRearranged ||= this.#layout.root !== `export-${id}/`;
  }
}

function payloadSize(bagInfo) {
  return Number(/^Payload-Oxum: ([1-9]\d{0,19})\./m.exec(decode(bagInfo))?.[1] ?? Infinity);
}
