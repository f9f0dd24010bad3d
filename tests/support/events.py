class Events:
    """A person's live channel. Each event is the drawer's whole markup."""

    def __init__(self, client):
        self.response = client.get("/events", stream=True)
        assert self.response.status_code == 200
        self.seen = []
        self._events = self._read()

    def _read(self):
        data = []
        for line in self.response.iter_lines(chunk_size=None, delimiter=b"\n"):
            if line.startswith(b"data: "):
                data.append(line[6:].decode())
            elif line.startswith(b"retry"):
                self.seen.append("\n".join(data))
                data.clear()
                yield self.seen[-1]

    def until(self, text):
        return next(event for event in self._events if text in event)

    def until_closed(self):
        return list(self._events)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.response.close()
