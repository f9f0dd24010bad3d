import subprocess


def self_signed(openssl, folder):
    """The paths of a certificate for 127.0.0.1 and mail.test, and of its key."""
    certificate, key = folder / "certificate", folder / "key"
    make = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext"
    names = "subjectAltName=IP:127.0.0.1,DNS:mail.test"
    files = ["-out", certificate, "-keyout", key]
    subprocess.run([openssl, *make.split(), names, *files], check=True, capture_output=True)
    return certificate, key
