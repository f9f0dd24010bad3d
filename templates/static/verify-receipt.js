// Compares a receipt with its archive, and says which of the files is at fault, as
// provibr/proof/receipt_check.py does.

import { jsonObject } from "./verify-bag.js";
import { bytesOf } from "./verify-file.js";
import { MAX_RECEIPT_BYTES, MAX_TAG_BYTES } from "./verify-findings.js";
import { RECEIPT_NAMESPACE, signerOf } from "./verify-signature.js";

const decode = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
const contentOf = (file, limit) => (file.size > limit ? new Uint8Array() : bytesOf(file));

function asReceipt(content) {
  const stated = content && jsonObject(content);
  return stated && ["size", "sha256", "signer"].some((key) => key in stated) ? stated : null;
}

export async function loadReceipt(file, signatureFile, records) {
  const content = await contentOf(file, MAX_RECEIPT_BYTES);
  const stated = asReceipt(content);
  const signature = signatureFile
    ? await contentOf(signatureFile, MAX_TAG_BYTES)
    : stated && (await records.signatureOf(content));
  const signer = signature && (await signerOf(content, signature, RECEIPT_NAMESPACE));
  return { content, stated, signature, signer };
}

/** `archive` is one whose files all match its signature. */
export function receiptState({ content, stated, signature, signer }, archive) {
  const { envelope, isSameFile, isZippedAgain } = archive;
  if (!stated) {
    if (asReceipt(signature)) return "swapped";
    const text = decode(content);
    return text.includes('"signer"') && text.includes(envelope.export_id) ? "edited" : "not_a_receipt";
  }
  // A forger's archive agrees with itself, so only a trusted one puts the receipt in the wrong.
  const isSameKey = stated.signer === archive.signer && (!signer || signer === archive.signer);
  if (!archive.isTrusted && !isSameKey) return "other_key";
  if (stated.export_id !== envelope.export_id && !isSameFile) return "other_export";
  if (signer === archive.signer) {
    const differs = (key) => key in stated && canonical(stated[key]) !== canonical(envelope[key]);
    if (Object.keys(envelope).some(differs)) return "contradicts";
    if (isSameFile) return "matches";
    return isZippedAgain || stated.size !== archive.size ? "zipped_again" : "other_bytes";
  }
  // A signature that fails does not tell which of the two files is wrong. The archive does.
  if ((isSameFile || isZippedAgain) && decode(content) === asIssued(stated, archive)) {
    return signature ? "other_signature" : "unsigned";
  }
  return "edited";
}

/** A receipt is the envelope's text up to its attachments, with four lines after the id. */
function asIssued({ size, sha256 }, { envelope, envelopeBytes, signer }) {
  const own = { file_name: `export-${envelope.export_id}.zip`, size, sha256, signer };
  const lines = decode(envelopeBytes).split(',\n  "attachments":', 1)[0].split("\n");
  lines.splice(3, 0, ...Object.keys(own).map((key) => `  "${key}": ${JSON.stringify(own[key])},`));
  return [...lines, "}\n"].join("\n");
}

function canonical(value) {
  return JSON.stringify(value, (_, part) =>
    part?.constructor === Object
      ? Object.fromEntries(Object.keys(part).sort().map((key) => [key, part[key]]))
      : part,
  );
}
