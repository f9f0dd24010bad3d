"""Making the file: envelope, README, pages, workbook and attachments."""
