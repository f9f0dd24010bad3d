"""The rules of three systems for a file's name, and real programs that unpack an archive."""

import re
import subprocess
import unicodedata
import zipfile

DEVICES = {"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"} | {
    port + digit for port in ("COM", "LPT") for digit in "0123456789¹²³"
}
IGNORED_BY_MACOS = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
# What each kind of disk compares when it looks for a name.
COMPARISONS = (
    str.upper,
    lambda name: unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold()),
    lambda name: unicodedata.normalize("NFD", IGNORED_BY_MACOS.sub("", name)).lower(),
)


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


def assert_portable(names):
    folders = {name[:slash] for name in names for slash in range(len(name)) if name[slash] == "/"}
    for compared in COMPARISONS:
        assert len({*map(compared, [*names, *folders])}) == len(names) + len(folders)
    for name in names:
        assert utf16(name) <= 180, name
        for part in name.split("/"):
            assert not re.search(r'[\x00-\x1f<>:"\\|?*]|^ |[ .]$|^$|^\._', part), name
            assert part.split(".")[0].rstrip(" ").upper() not in DEVICES, name
            assert "Cn" not in map(unicodedata.category, part), name
            assert len(part.encode()) <= 255, name
            assert utf16(unicodedata.normalize("NFD", part)) <= 255, name


def unpack(archive, folder, require):
    """With unzip. Every member must come out under its own name and match the manifest."""
    with zipfile.ZipFile(archive) as listed:
        names = listed.namelist()
    assert_portable(names)
    options = {"env": {"LC_ALL": "C.UTF-8"}, "stdin": subprocess.DEVNULL, "check": True}
    subprocess.run([require("unzip"), "-q", archive, "-d", folder], **options)
    found = [str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()]
    assert sorted(found) == sorted(names)
    (bag,) = folder.iterdir()
    check = [require("sha256sum"), "--strict", "--quiet", "-c", "manifest-sha256.txt"]
    subprocess.run(check, cwd=bag, **options)
    return bag
