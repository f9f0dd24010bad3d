// Reaches the verdict, as provibr/proof/verify.py does. It runs on the page's own thread, because a
// worker would have to be fetched, and the check must also run offline.

import { BagCheck } from "./verify-bag.js";
import { ChosenFile } from "./verify-file.js";
import { Malformed, Refused } from "./verify-findings.js";
import { Layout } from "./verify-layout.js";
import { loadReceipt, receiptState } from "./verify-receipt.js";
import { recognise } from "./verify-recognise.js";
import { Records } from "./verify-records.js";
import { canCheckSignatures } from "./verify-signature.js";
import { ZipReader } from "./verify-zip.js";

const RECEIPT_FAULTS = {
  swapped: "wrong_receipt",
  not_a_receipt: "wrong_receipt",
  other_export: "wrong_receipt",
  other_signature: "wrong_receipt",
  edited: "receipt_altered",
  other_bytes: "altered",
  other_key: "altered",
  contradicts: "altered",
};

export async function check(files, { base, allowedSigners }, signal, onProgress) {
  try {
    if (!(await canCheckSignatures())) throw new Refused("unsupported");
    const records = new Records(base);
    const [keys, receipt] = await Promise.all([
      records.keys(allowedSigners),
      files.receipt && loadReceipt(files.receipt, files.signature, records),
    ]);
    const archive = await checkArchive(new ChosenFile(files.archive, signal, onProgress), keys, receipt);
    const result = archive.result ?? judge(archive, receipt, keys, files);
    if (result.verdict === "receipt_unconfirmed" && records.areUnreachable) {
      return { ...result, verdict: "unreachable" };
    }
    return { ...result, isUnreachable: records.areUnreachable && result.verdict !== "intact" };
  } catch (error) {
    if (error instanceof Refused) return { verdict: error.message };
    if (!signal.aborted) console.error(error);
    return { verdict: "unreadable" };
  }
}

/** Either a `result`, or what is known of an archive whose files all match its signature. */
async function checkArchive(file, keys, receipt) {
  const findings = [];
  let reader;
  try {
    reader = await new ZipReader(file).open();
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const where = error.member ?? file.name;
    findings.push({ kind: error.member === null ? "container" : "damaged", where });
    return { result: await explain(findings, {}, file) };
  }
  const layout = await new Layout(reader, findings).open();
  const stated = receipt?.stated;
  const isSameFile = stated?.size === file.size && stated.sha256 === (await file.sha256());
  // A trusted signature on the hash of the whole file leaves nothing to look for inside it.
  if (isSameFile && keys?.has(receipt.signer) && !findings.length) {
    return { result: { verdict: "trusted", facts: stated, receipt: "matches" } };
  }
  const total = reader.members.reduce((sum, member) => sum + member.size, 0);
  const bag = new BagCheck(reader, layout, findings, file.progress("contents", total));
  await bag.run((key) => !keys || keys.has(key));
  if (findings.length) return { result: await explain(findings, bag, file) };
  const { envelope, envelopeBytes, signer } = bag;
  const { isZippedAgain, systemFiles } = layout;
  return {
    envelope, envelopeBytes, signer, isZippedAgain, systemFiles, isSameFile,
    size: file.size, isTrusted: Boolean(keys?.has(signer)),
  };
}

/** Looks for a cause other than an alteration that accounts for every finding. */
async function explain(findings, { signer, envelope }, file) {
  const shape = signer ? "export" : await recognise(file);
  if (shape !== "export") return { verdict: shape };
  const areAll = (kind) => findings.every((finding) => finding.kind === kind);
  if (areAll("collision")) return { verdict: "cannot_unpack", findings };
  if (areAll("unopened") && !envelope) return { verdict: "unopened" };
  return { verdict: "altered", findings };
}

function judge(archive, receipt, keys, files) {
  const state = receipt ? receiptState(receipt, archive) : "none";
  const fault = RECEIPT_FAULTS[state];
  const blamed = { other_bytes: files.archive, other_signature: files.signature }[state];
  const findings = fault && [{ kind: state, where: (blamed ?? files.receipt).name }];
  if (fault === "altered") return { verdict: fault, findings };
  if (!keys) return { verdict: "intact" };
  if (!archive.isTrusted) return { verdict: "untrusted" };
  const known = { facts: archive.envelope, systemFiles: archive.systemFiles };
  if (fault) return { ...known, verdict: fault, findings, receipt: "wrong" };
  const isZippedAgain = archive.isZippedAgain || state === "zipped_again";
  if (isZippedAgain) return { ...known, verdict: "zipped_again", receipt: state };
  return { ...known, verdict: state === "unsigned" ? "receipt_unconfirmed" : "trusted", receipt: state };
}
