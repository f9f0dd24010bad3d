// The check's only requests: for the public keys and, by a ZIP file's checksums, for its receipt.

import { trustedKeys } from "./verify-signature.js";

const REQUEST_TIMEOUT_MS = 8_000;

/** What `read` makes of the answer. Null if there is no such record, undefined if no answer came. */
async function ask(path, read, headers = {}) {
  try {
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const response = await fetch(new URL(`../${path}`, import.meta.url), { headers, signal });
    if (response.status === 404) return null;
    // A network's sign-in page also answers 200, but it cannot be read as a record.
    return response.ok ? read(await response.text()) : undefined;
  } catch {
    return undefined;
  }
}

/** The current keys, or else those that came with the page, if any did. */
export async function keys(cameWithPage) {
  return (await ask("allowed_signers", trustedKeys)) ?? (cameWithPage && trustedKeys(cameWithPage));
}

export function receipt(sha256, crc32) {
  return ask(`verify/receipt/${sha256}`, JSON.parse, { "Provibr-Crc32": crc32 });
}
