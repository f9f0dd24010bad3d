import csv
import io
import json
import zipfile
from decimal import Decimal

WORKBOOK = "data/workbook.xlsx"


class Archive:
    """An export's file, read without Provibr's own code."""

    def __init__(self, content):
        self.content = content
        self.zip = zipfile.ZipFile(io.BytesIO(content))
        (self.folder,) = {name.split("/")[0] for name in self.zip.namelist()}
        self.names = [name.split("/", 1)[1] for name in self.zip.namelist()]
        self.envelope = json.loads(self.read("data/envelope.json"))

    def read(self, name):
        return self.zip.read(f"{self.folder}/{name}")

    def rows(self, section):
        *lines, end = self.read(f"data/json/{section}.jsonl").decode().split("\n")
        assert end == ""
        return [json.loads(line, parse_float=Decimal) for line in lines]

    def csv(self, section):
        text = self.read(f"data/csv/{section}.csv").decode()
        assert text[0] == "\ufeff"
        return list(csv.reader(io.StringIO(text[1:], newline="")))

    def workbook(self):
        # Imported here, as it would slow down the start of every test process.
        import openpyxl

        return openpyxl.load_workbook(io.BytesIO(self.read(WORKBOOK)))

    def everything(self):
        """All members' bytes, to search for what must not be there."""
        members = [self.read(name) for name in self.names]
        if WORKBOOK in self.names:
            parts = zipfile.ZipFile(io.BytesIO(self.read(WORKBOOK)))
            members += map(parts.read, parts.namelist())
        return b"".join(members)
