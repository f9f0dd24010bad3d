// Reads members' names in the ways that zip programs write them, as provibr/proof/zip_names.py does.

import { UPPER_HALVES } from "./verify-code-pages.js";

export const ENCODINGS = [
  "utf-8", "cp437", "cp850", "cp852", "cp857", "cp737", "cp775", "cp862", "cp866",
  "cp720", "windows-874", "cp1252", "cp1251", "shift_jis", "gbk", "euc-kr", "big5",
];

const isAscii = (text) => !/[^\0-\x7f]/.test(text);
const steps = (text) => composed(text).split(/[/\\\n]/).filter((step) => !isAscii(step));

/** macOS may write a letter and its accent apart. */
export const composed = (name) => name.normalize("NFC");

export const withSlashes = (name) => name.replaceAll("\\", "/").replace(/^\.\//, "");

export function decoded(bytes, encoding) {
  const upper = UPPER_HALVES[encoding];
  if (upper) {
    const letterOf = (byte) => (byte < 0x80 ? String.fromCharCode(byte) : upper[byte - 0x80]);
    return Array.from(bytes, letterOf).join("");
  }
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return decoded(bytes, "cp437");
  }
}

/** Whether `bytes` is `name` in a code page, with a stand-in for each letter that it lacks. */
export function standsFor(bytes, name) {
  const letters = [...name];
  const fits = (letter, at) =>
    letter === letters[at] || ("_?".includes(letter) && !isAscii(letters[at]));
  return ENCODINGS.some((encoding) => {
    const written = [...decoded(bytes, encoding)];
    return written.length === letters.length && written.every(fits);
  });
}

/** The one in which most steps of these names are known. One program wrote them all. */
export function likeliestEncoding(names, knownTexts) {
  const known = new Set(knownTexts.flatMap(steps));
  const scores = ENCODINGS.map((encoding) =>
    names.flatMap((name) => steps(decoded(name, encoding))).filter((step) => known.has(step)).length,
  );
  return ENCODINGS[scores.indexOf(Math.max(...scores))];
}
