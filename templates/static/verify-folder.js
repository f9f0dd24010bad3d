// A folder against its signed manifests, as provibr/proof/bag_check.py checks it.

import { Sha256 } from "./verify-digest.js";
import { bytesOf, decode, MIB, parsed } from "./verify-read.js";
import { ARCHIVE_NAMESPACE, signerOf } from "./verify-signature.js";

const TAG_MANIFEST = "tagmanifest-sha256.txt", SIGNATURE = `${TAG_MANIFEST}.sig`;
const MANIFEST = "manifest-sha256.txt", ENVELOPE = "data/envelope.json";
const KNOWN_FORMAT_VERSION = 1;

/** The outermost folder that has the most of an export's own files. */
function exportRoot(names) {
  const roots = new Map();
  for (const landmark of [TAG_MANIFEST, SIGNATURE, ENVELOPE]) {
    for (const name of names.filter((each) => each.endsWith(`/${landmark}`))) {
      const root = name.slice(0, -landmark.length);
      roots.set(root, (roots.get(root) ?? 0) + 1);
    }
  }
  return [...roots.keys()].sort((a, b) => roots.get(b) - roots.get(a) || a.length - b.length)[0];
}

export async function checkFolder(chosen, keys, pieces) {
  const files = new Map(chosen.map((file) => [file.webkitRelativePath, file]));
  const root = exportRoot([...files.keys()]);
  if (!root) return { verdict: "not_an_export" };
  // macOS may write a letter and its accent apart.
  const spellings = new Map([...files.keys()].map((name) => [name.normalize(), name]));
  const findings = [], unchanged = new Map();

  function take(path) {
    const name = files.has(root + path) ? root + path : spellings.get((root + path).normalize());
    const file = files.get(name);
    if (!files.delete(name)) findings.push({ kind: "missing", where: path });
    return file;
  }

  async function checkListed(manifest) {
    for (const [, expected, path] of decode(manifest).matchAll(/([0-9a-f]{64}) {2}([^\n]+)\n/g)) {
      const file = take(path), digest = new Sha256();
      if (!file) continue;
      for await (const piece of pieces(file)) digest.update(piece);
      if (digest.hex() === expected) unchanged.set(path, file);
      else findings.push({ kind: "changed", where: path });
    }
  }

  const altered = { verdict: "altered", findings };
  const signed = [take(TAG_MANIFEST), take(SIGNATURE)];
  if (findings.length) return altered;
  const [tags, signature] = await Promise.all(signed.map((file) => bytesOf(file.slice(0, MIB))));
  const signer = await signerOf(tags, signature, ARCHIVE_NAMESPACE);
  if (!signer) return { ...altered, findings: [{ kind: "signature", where: TAG_MANIFEST }] };
  if (!keys.has(signer)) return { verdict: "untrusted" };

  await checkListed(tags);
  if (!unchanged.has(MANIFEST)) return altered;
  await checkListed(await bytesOf(unchanged.get(MANIFEST)));
  const isAltered = findings.length > 0;
  for (const name of [...files.keys()].sort()) {
    findings.push({ kind: "added", where: name.startsWith(root) ? name.slice(root.length) : name });
  }
  if (isAltered) return altered;
  const facts = parsed(await bytesOf(unchanged.get(ENVELOPE)));
  if (facts.format_version !== KNOWN_FORMAT_VERSION) return { verdict: "newer_format" };
  return { verdict: findings.length ? "files_added" : "trusted", findings, facts, proof: "folder" };
}
