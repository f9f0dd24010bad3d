// Finds an export's files in a ZIP, wherever zipping it again has put them, as
// provibr/proof/bag_layout.py does.

import { Malformed, MAX_LISTING_BYTES } from "./verify-findings.js";
import { composed, decoded, likeliestEncoding, withSlashes } from "./verify-names.js";
import { canBeOpened, isPackedAsByProvibr } from "./verify-zip.js";

export const TAG_MANIFEST = "tagmanifest-sha256.txt";
export const SIGNATURE = "tagmanifest-sha256.txt.sig";
export const MANIFEST = "manifest-sha256.txt";
export const BAG_INFO = "bag-info.txt";
export const ENVELOPE = "data/envelope.json";

const LANDMARKS = [TAG_MANIFEST, SIGNATURE, MANIFEST, BAG_INFO, ENVELOPE];
// What macOS and Windows leave in a folder that was only looked at: its name, and how it starts,
// without zero bytes.
const SYSTEM_FILES = [
  [/^\._/, /^\x05\x16\x07/],
  [/^\.DS_Store$/, /^\x01Bud1/],
  [/^Thumbs\.db$/, /^\xd0\xcf\x11\xe0/],
  [/^[Dd]esktop\.ini$/, /^(\xff\xfe)?[\t-\r ]*\[(\.ShellClassInfo|ViewState)\]/],
];

const lastStep = (name) => name.slice(name.lastIndexOf("/") + 1);

/** After `open`, `files` holds the members under `root`, by their paths in the export. */
export class Layout {
  files = new Map();
  systemFiles = [];
  root = "";
  isRearranged = false;
  #reader;
  #findings;
  #hasFolders = false;

  constructor(reader, findings) {
    this.#reader = reader;
    this.#findings = findings;
  }

  async open() {
    this.isRearranged = this.#reader.isForeign;
    await this.#settleNames();
    this.#findRoot();
    for (const member of this.#reader.members) await this.#place(member);
    this.#noteCollisions();
    return this;
  }

  get isZippedAgain() {
    const last = this.#reader.members.at(-1);
    return this.isRearranged || last.name !== this.root + SIGNATURE || !isPackedAsByProvibr(last);
  }

  async accountForUnlisted(listed) {
    const absent = new Map();
    for (const path of listed.keys()) if (!this.files.has(path)) absent.set(composed(path), path);
    for (const path of [...this.files.keys()].filter((path) => !listed.has(path)).sort()) {
      const member = this.files.get(path), signedPath = absent.get(composed(path));
      this.files.delete(path);
      if (absent.delete(composed(path))) {
        this.files.set(signedPath, member);
        this.isRearranged = true;
      } else await this.#noteExtra(member, path);
    }
    if (this.#hasFolders) this.#noteEmptyFolders(listed);
  }

  #note(kind, where) {
    this.#findings.push({ kind, where });
  }

  async #settleNames() {
    const { members } = this.#reader;
    const guessed = members.filter((member) => member.isNameGuessed);
    if (guessed.length) {
      const known = members.filter((member) => !member.isNameGuessed).map(({ name }) => name);
      known.push(await this.#uncheckedManifest());
      const encoding = likeliestEncoding(guessed.map(({ nameBytes }) => nameBytes), known);
      for (const member of guessed) member.name = decoded(member.nameBytes, encoding);
    }
    for (const member of members) {
      this.isRearranged ||= member.name !== withSlashes(member.name);
      member.name = withSlashes(member.name);
    }
  }

  async #uncheckedManifest() {
    const [member] = this.#reader.members
      .filter(({ name }) => lastStep(withSlashes(name)) === MANIFEST)
      .sort((a, b) => a.name.length - b.name.length);
    if (!member || member.size > MAX_LISTING_BYTES) return "";
    const chunks = await this.#unpack(member, Infinity);
    return chunks ? new Blob(chunks).text() : "";
  }

  /** The outermost folder that has the most of an export's own files. */
  #findRoot() {
    const counts = new Map();
    for (const { name } of this.#reader.members) {
      const landmark = LANDMARKS.find((end) => name === end || name.endsWith(`/${end}`));
      if (!landmark) continue;
      const root = name.slice(0, -landmark.length);
      counts.set(root, (counts.get(root) ?? 0) + 1);
    }
    const byFit = (a, b) => counts.get(b) - counts.get(a) || a.length - b.length;
    [this.root = ""] = [...counts.keys()].sort(byFit);
  }

  async #place(member) {
    const { name } = member;
    const path = name.slice(this.root.length);
    if (name && !isPlainPath(name.replace(/\/$/, ""))) this.#note("unsafe_name", name);
    else if (!name || name.endsWith("/")) {
      this.isRearranged = this.#hasFolders = true;
      const holdsData = member.size || (member.packedSize && !(await this.#unpack(member, 1)));
      if (holdsData) this.#note("added", name);
    } else if (!name.startsWith(this.root)) await this.#noteExtra(member, name);
    else if (this.files.has(path)) this.#note("duplicate", path);
    else this.files.set(path, member);
  }

  async #noteExtra(member, where) {
    const [, start] = SYSTEM_FILES.find(([name]) => name.test(lastStep(member.name))) ?? [];
    const [chunk] = (start && (await this.#unpack(member, 1))) || [];
    if (!chunk || !start.test(String.fromCharCode(...chunk.subarray(0, 64).filter(Boolean)))) {
      return this.#note("added", where);
    }
    this.systemFiles.push(member.name);
    this.isRearranged = true;
  }

  /** The member's first chunks, or null if it is not sound. */
  async #unpack(member, count) {
    if (!canBeOpened(member)) return null;
    const chunks = [];
    try {
      for await (const chunk of this.#reader.chunks(member)) if (chunks.push(chunk) >= count) break;
    } catch (error) {
      if (error instanceof Malformed) return null;
      throw error;
    }
    return chunks;
  }

  /** Windows and macOS take names that differ only in case for the same. */
  #noteCollisions() {
    const folders = new Map();
    for (const path of this.files.keys()) folders.set(`${composed(path).toLowerCase()}/`, path);
    // In order of name, a folder is followed by what it holds.
    [...folders.keys()].sort().forEach((folder, at, sorted) => {
      if (sorted[at + 1]?.startsWith(folder)) this.#note("collision", folders.get(folder));
    });
  }

  #noteEmptyFolders(listed) {
    const names = new Set(this.#reader.members.map(({ name }) => composed(name)));
    for (const path of listed.keys()) names.add(composed(this.root + path));
    let nextFile = "";
    for (const name of [...names].sort().reverse()) {
      if (!name.endsWith("/")) nextFile = name || nextFile;
      else if (!nextFile.startsWith(name) && !name.split("/").includes("__MACOSX")) {
        this.#note("added", name.startsWith(this.root) ? name.slice(this.root.length) : name);
      }
    }
  }
}

function isPlainPath(name) {
  const hasOddStep = name.split("/").some((step) => ["", ".", ".."].includes(step));
  return !hasOddStep && !/^[A-Za-z]:|[\0\r\n]/.test(name);
}
