import io
import random

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA512
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand
from cryptography.hazmat.primitives.keywrap import aes_key_unwrap

from provibr.store.encryption import ArchiveKey


def test_any_segment_can_be_read_alone_by_the_published_format():
    storage_key, content, stored = bytes(32), random.Random(0).randbytes(100_000), io.BytesIO()
    key = ArchiveKey.new(storage_key)
    with key.encrypting(stored, "name.zip") as file:
        file.write(content)

    salt, segment = stored.getvalue()[:24], stored.getvalue()[56 + 3 * 16400 :][:16400]
    info = b"c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM\0" + salt + b"provibr archive name.zip"
    derived = HKDFExpand(SHA512(), 76, info).derive(aes_key_unwrap(storage_key, key.wrapped))
    nonce = (int.from_bytes(derived[32:44]) ^ 3).to_bytes(12)
    assert AESGCM(derived[:32]).decrypt(nonce, segment, None) == content[3 * 16384 :][:16384]
