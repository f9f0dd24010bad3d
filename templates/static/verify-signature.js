// SSH signatures, read as provibr/proof/signature.py reads them. Binary data is held in strings,
// one byte to a character, because that is what atob gives.

export const ARCHIVE_NAMESPACE = "provibr-archive";
export const RECEIPT_NAMESPACE = "provibr-receipt";

const KEY_TYPE = "ssh-ed25519";
const PREAMBLE = "SSHSIG\0\0\0\x01";
const ARMOUR = /^-----BEGIN SSH SIGNATURE-----\n([^-]+)\n-----END SSH SIGNATURE-----$/;
const HASHES = new Map([["sha256", "SHA-256"], ["sha512", "SHA-512"]]);

const toBytes = (binary) => Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
// Every field written here is shorter than 256 bytes.
const pack = (...fields) =>
  fields.map((field) => `\0\0\0${String.fromCharCode(field.length)}${field}`).join("");

function unpack(binary, count) {
  const fields = [];
  while (fields.length < count) {
    const end = 4 + new DataView(toBytes(binary.slice(0, 4)).buffer).getUint32(0);
    if (end > binary.length) throw new RangeError("a field is cut short");
    fields.push(binary.slice(4, end));
    binary = binary.slice(end);
  }
  if (binary) throw new RangeError("data follows the last field");
  return fields;
}

/** Web Crypto is absent on plain http, and older browsers have it without Ed25519. */
export async function canCheckSignatures() {
  try {
    await crypto.subtle.generateKey("Ed25519", false, ["sign", "verify"]);
    return true;
  } catch {
    return false;
  }
}

/** The public key that signed `message`, or null. Trusting that key is another question. */
export async function signerOf(message, signature, namespace) {
  try {
    const text = new TextDecoder().decode(signature).replaceAll("\r\n", "\n").trim();
    const body = ARMOUR.exec(text)[1];
    const blob = atob(body);
    if (btoa(blob).match(/.{1,70}/g).join("\n") !== body || !blob.startsWith(PREAMBLE)) return null;
    const [keyBlob, purpose, reserved, hash, signedBlob] = unpack(blob.slice(PREAMBLE.length), 5);
    const [keyType, rawKey] = unpack(keyBlob, 2);
    const [signedType, signed] = unpack(signedBlob, 2);
    if (keyType !== KEY_TYPE || signedType !== KEY_TYPE) return null;
    if (purpose !== namespace || reserved) return null;
    const digest = new Uint8Array(await crypto.subtle.digest(HASHES.get(hash), message));
    const covered = "SSHSIG" + pack(namespace, "", hash, String.fromCharCode(...digest));
    const key = await crypto.subtle.importKey("raw", toBytes(rawKey), "Ed25519", false, ["verify"]);
    const holds = await crypto.subtle.verify("Ed25519", key, toBytes(signed), toBytes(covered));
    return holds ? `${KEY_TYPE} ${btoa(keyBlob)}` : null;
  } catch {
    return null;
  }
}

/** The keys in the lines that Provibr serves, or null if the text is anything else. */
export function trustedKeys(allowedSigners) {
  const start = `provibr namespaces="${ARCHIVE_NAMESPACE},${RECEIPT_NAMESPACE}" `;
  const lines = allowedSigners.split("\n").filter((line) => line && !line.startsWith("#"));
  if (!lines.every((line) => line.startsWith(start))) return null;
  return new Set(lines.map((line) => line.slice(start.length).split(" ", 2).join(" ")));
}
