// Reaches the verdict, off the page's thread. Its only requests are for the public keys and,
// by the receipt's hash, for the receipt's signature.

import { BagCheck, jsonObject } from "./verify-bag.js";
import { Sha256 } from "./verify-digest.js";
import { Malformed, MAX_RECEIPT_BYTES, MAX_TAG_BYTES, MIB, Refused } from "./verify-findings.js";
import {
  canCheckSignatures, RECEIPT_NAMESPACE, signerOf, trustedKeys,
} from "./verify-signature.js";
import { ZipReader } from "./verify-zip.js";

const REQUEST_TIMEOUT_MS = 15_000;

self.onmessage = async ({ data }) => {
  try {
    postMessage(await verify(data));
  } catch (error) {
    if (!(error instanceof Refused)) console.error(error);
    postMessage({ verdict: error instanceof Refused ? error.message : "unreadable" });
  }
};

async function verify({ base, archive, receipt: receiptFile, signature }) {
  if (!(await canCheckSignatures())) throw new Refused("unsupported");
  const signers = await download(`${base}/allowed_signers`);
  const keys = signers && trustedKeys(new TextDecoder().decode(signers));
  const receipt = receiptFile && (await loadReceipt(base, receiptFile, signature));
  const isSameFile = receipt?.stated?.size === archive.size
    && receipt.stated.sha256 === (await hashFile(archive));
  // A trusted signature on the hash of the whole file leaves nothing to look for inside it.
  if (isSameFile && keys?.has(receipt.signer)) return { verdict: "trusted", facts: receipt.stated };

  const findings = [];
  const bag = await checkArchive(archive, findings, (key) => !keys || keys.has(key));
  if (receipt) {
    const kind = receiptFault(receipt, bag);
    if (kind) findings.push({ kind, where: receiptFile.name });
    else if (!isSameFile) findings.push({ kind: "checksum", where: archive.name });
  }
  if (findings.length) return { verdict: "altered", findings };
  if (!keys) return { verdict: "intact", facts: bag.envelope };
  if (!keys.has(bag.signer)) return { verdict: "untrusted" };
  return { verdict: receipt ? "receipt_unconfirmed" : "trusted", facts: bag.envelope };
}

async function checkArchive(archive, findings, isAcceptable) {
  try {
    const reader = await new ZipReader(archive).open();
    const total = reader.members.reduce((sum, member) => sum + member.size, 0);
    const bag = new BagCheck(reader, findings, progressReporter("contents", total));
    await bag.run(isAcceptable);
    return bag;
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const where = error.member ?? archive.name;
    findings.push({ kind: error.member === null ? "container" : "damaged", where });
    return {};
  }
}

async function loadReceipt(base, file, signatureFile) {
  if (file.size > MAX_RECEIPT_BYTES || signatureFile?.size > MAX_TAG_BYTES) {
    throw new Refused("not_a_receipt");
  }
  const content = await bytesOf(file);
  const stated = jsonObject(content);
  if (!stated?.sha256 && !signatureFile) throw new Refused("not_a_receipt");
  const signature = signatureFile
    ? await bytesOf(signatureFile)
    : await download(`${base}/verify/signature/${new Sha256().update(content).hex()}`);
  const signer = signature && (await signerOf(content, signature, RECEIPT_NAMESPACE));
  return { stated, signer, isForged: Boolean(signature) && !signer };
}

function receiptFault({ stated, signer, isForged }, { envelope, signer: archiveSigner }) {
  if (isForged) return "signature";
  if (!stated || (signer && archiveSigner && signer !== archiveSigner)) return "receipt";
  if (!envelope) return null;
  if (stated.export_id !== envelope.export_id) return "other_export";
  const differs = (key) => key in stated && canonical(stated[key]) !== canonical(envelope[key]);
  return Object.keys(envelope).some(differs) ? "receipt" : null;
}

function canonical(value) {
  return JSON.stringify(value, (_, part) =>
    part?.constructor === Object
      ? Object.fromEntries(Object.keys(part).sort().map((key) => [key, part[key]]))
      : part,
  );
}

async function hashFile(file) {
  const digest = new Sha256();
  const advance = progressReporter("file", file.size);
  for (let offset = 0; offset < file.size; offset += 4 * MIB) {
    const chunk = await bytesOf(file.slice(offset, offset + 4 * MIB));
    digest.update(chunk);
    advance(chunk.length);
  }
  return digest.hex();
}

function progressReporter(stage, total) {
  let done = 0, reported = -1;
  return (bytes) => {
    const percent = Math.floor((100 * (done += bytes)) / total);
    if (percent > reported) postMessage({ stage, percent: (reported = percent) });
  };
}

async function bytesOf(source) {
  return new Uint8Array(await source.arrayBuffer());
}

async function download(url) {
  try {
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const response = await fetch(url, { cache: "no-cache", signal });
    return response.ok ? await bytesOf(response) : null;
  } catch {
    return null;
  }
}
