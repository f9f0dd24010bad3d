// A ZIP file's SHA-256 against a signed receipt. What is inside the ZIP is never read.

import { crc32, Sha256 } from "./verify-digest.js";
import { bytesOf, decode, MIB, parsed } from "./verify-read.js";
import * as records from "./verify-records.js";
import { RECEIPT_NAMESPACE, signerOf } from "./verify-signature.js";

const MAX_RECEIPT_BYTES = 64 * MIB;
// A glance at both ends of the file, as in provibr/proof/any_zip.py. It only explains a failure.
const GLANCE_BYTES = 66_000;
const EXPORT_NAME = /tagmanifest-sha256\.txt|export-[0-9a-f-]{36}[/\\]/;
const END = /PK\x05\x06.{18}$|\.txt\.sig.{0,128}PK\x05\x06.{18}/s;

const glance = async (blob) => new TextDecoder("latin1").decode(await bytesOf(blob));

async function receiptIn(blob, signatureBlob) {
  const content = await bytesOf(blob.slice(0, MAX_RECEIPT_BYTES));
  const signature = signatureBlob && (await bytesOf(signatureBlob.slice(0, MIB)));
  const signer = signature && (await signerOf(content, signature, RECEIPT_NAMESPACE));
  return { text: decode(content), facts: parsed(content) ?? {}, signer };
}

export async function checkZip({ archive, receipt, signature }, keys, pieces) {
  const head = await glance(archive.slice(0, 100));
  const tail = await glance(archive.slice(-GLANCE_BYTES));
  const startsAsExport =
    "PK\x03\x04".startsWith(head.slice(0, 4)) && "export-".startsWith(head.slice(30, 37));
  if (startsAsExport && !END.test(tail)) return { verdict: "incomplete" };
  // Someone's own files are not ours to look up.
  if (!EXPORT_NAME.test(head + tail)) return { verdict: "not_an_export" };

  const digest = new Sha256();
  let crc = 0;
  for await (const piece of pieces(archive)) {
    digest.update(piece);
    crc = crc32(piece, crc);
  }
  const sha256 = digest.hex();
  const describesIt = (each) => each?.facts.sha256 === sha256;
  const intact = ({ facts }, verdict = "trusted") => ({ verdict, facts, proof: "zip" });
  const chosen = receipt && (await receiptIn(receipt, signature));
  if (describesIt(chosen) && keys.has(chosen.signer)) return intact(chosen);

  const answer = await records.receipt(sha256, crc);
  const found = answer && (await receiptIn(new Blob([answer.receipt]), new Blob([answer.signature])));
  if (describesIt(found) && keys.has(found.signer)) {
    const isTheSame = chosen?.text === found.text;
    if (!chosen || (isTheSame && !signature)) return intact(found);
    const wasOurs = !isTheSame && (describesIt(chosen) || chosen.text.includes(found.facts.export_id));
    return { ...intact(found, wasOurs ? "receipt_altered" : "wrong_receipt"), namesReceipt: true };
  }

  const isForeign = (each) => describesIt(each) && !keys.has(each.signer ?? each.facts.signer);
  if (isForeign(found) || isForeign(chosen)) return { verdict: "untrusted" };
  const isForThisExport = chosen && (head + tail).includes(`export-${chosen.facts.export_id}/`);
  if (isForThisExport && keys.has(chosen.signer)) return { verdict: "other_bytes" };
  if (answer === undefined) return { verdict: "unreachable" };
  if (describesIt(chosen) && !signature) return { verdict: "receipt_unconfirmed" };
  const isAnothers = chosen?.facts.sha256 && !describesIt(chosen) && !isForThisExport;
  return { verdict: "unknown", findings: isAnothers ? [{ kind: "other_zip", where: receipt.name }] : [] };
}
