import json
from queue import Queue


class Browser:
    """Stands in for the page, at the level of messages."""

    def __init__(self, widget):
        self.widget, self.replies, self.pushes = widget, Queue(), Queue()
        widget.send = self._receive

    def _receive(self, message):
        message = json.loads(json.dumps(message, allow_nan=False))
        if "news" in message:
            self.pushes.put(message["news"])
        elif "later" not in message:
            self.replies.put(message)

    def ask(self, type, **arguments):
        self.widget._handle_custom_msg({"request": "r", "type": type, "arguments": arguments}, [])
        return self.replies.get(timeout=20)

    def push_with(self, wanted):
        while wanted not in str(push := self.pushes.get(timeout=20)):
            pass
        return push
