// The limits of provibr/proof/flaws.py, and the two ways in which a check ends early.

export const MIB = 2 ** 20;
export const MAX_MEMBERS = 1_000_000;
export const MAX_DIRECTORY_BYTES = 256 * MIB;
export const MAX_LISTING_BYTES = 256 * MIB;
export const MAX_ENVELOPE_VALUES = 5_000_000;
export const MAX_RECEIPT_BYTES = 64 * MIB;
export const MAX_TAG_BYTES = 1 * MIB;
export const MAX_EXPANSION = 1032;
export const MAX_EXPANSION_64 = 29_128;
export const SEARCH_ALLOWANCE_BYTES = 256 * MIB;

/** No verdict is possible. The message names a result on the page. */
export class Refused extends Error {}

/** The ZIP is not as it was written; `member` says where, if that is known. */
export class Malformed extends Error {
  constructor(member = null) {
    super("malformed");
    this.member = member;
  }
}

export function insist(condition, member = null) {
  if (!condition) throw new Malformed(member);
}

export function holdToLimit(amount, limit) {
  if (amount > limit) throw new Refused("past_limit");
}
