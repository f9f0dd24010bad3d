// The check's only requests: for the public keys and, by the receipt's hash, for its signature.

import { Sha256 } from "./verify-digest.js";
import { bytesOf } from "./verify-file.js";
import { RECEIPT_NAMESPACE, signerOf, trustedKeys } from "./verify-signature.js";

const REQUEST_TIMEOUT_MS = 8_000;

export class Records {
  areUnreachable = false;
  #base;

  constructor(base) {
    this.#base = base;
  }

  /** The current keys, or else those that came with the page, or else null. */
  async keys(cameWithPage) {
    const answer = await this.#ask("allowed_signers");
    const keys = answer.body && trustedKeys(new TextDecoder().decode(answer.body));
    if (keys) return keys;
    this.areUnreachable = true;
    return cameWithPage === undefined ? null : trustedKeys(cameWithPage);
  }

  async signatureOf(receipt) {
    const answer = await this.#ask(`verify/signature/${new Sha256().update(receipt).hex()}`);
    // A network's sign-in page also answers 200, and is no reason to doubt the receipt.
    if (answer.body && (await signerOf(receipt, answer.body, RECEIPT_NAMESPACE))) return answer.body;
    this.areUnreachable ||= answer.status !== 404;
    return null;
  }

  async #ask(path) {
    try {
      const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
      const response = await fetch(`${this.#base}/${path}`, { cache: "no-cache", signal });
      return { status: response.status, body: response.ok ? await bytesOf(response) : null };
    } catch {
      return {};
    }
  }
}
