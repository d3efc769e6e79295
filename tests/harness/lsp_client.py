"""A small client of the language server, for its tests and its benchmark."""

import json
import queue
import subprocess
import threading
from pathlib import Path
from typing import Any

TIMEOUT_SECONDS = 120


class LspError(Exception):
    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]


class LspClient:
    """Runs `pbmlc lsp`. `diagnostics` holds the latest that it published, by URI."""

    def __init__(self, program: Path) -> None:
        self.process = subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.diagnostics: dict[str, list[Any]] = {}
        self._inbox: queue.Queue[Any] = queue.Queue()
        self._serial = 0
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        output = self.process.stdout
        assert output
        while header := output.readline():
            output.readline()
            self._inbox.put(json.loads(output.read(int(header.removeprefix(b"Content-Length: ")))))
        self._inbox.put(None)

    def close(self) -> None:
        self.process.kill()
        self._reader.join()
        self.process.__exit__(None, None, None)

    def send_bytes(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send_body(self, body: bytes) -> None:
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, params: Any = None, **more: Any) -> None:
        self.send_body(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode())

    def receive(self) -> Any:
        message = self._inbox.get(timeout=TIMEOUT_SECONDS)
        assert message is not None, "the server has stopped"
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message

    def request(self, method: str, params: Any = None) -> Any:
        self._serial += 1
        serial = self._serial
        self.notify(method, params, id=serial)
        while (message := self.receive()).get("id") != serial:
            pass
        if "error" in message:
            raise LspError(message["error"])
        return message["result"]

    def start(self, capabilities: Any = None) -> Any:
        result = self.request("initialize", {"processId": None, "rootUri": None, "capabilities": capabilities or {}})
        self.notify("initialized", {})
        return result

    def open(self, uri: str, text: str) -> list[Any]:
        """Returns the document's diagnostics, as does `change`."""
        return self._update("didOpen", {"uri": uri, "languageId": "pbml", "text": text})

    def change(self, uri: str, *changes: Any) -> list[Any]:
        return self._update("didChange", {"uri": uri}, contentChanges=changes)

    def _update(self, method: str, document: dict[str, Any], **more: Any) -> list[Any]:
        self._serial += 1
        self.notify(f"textDocument/{method}", {"textDocument": {**document, "version": self._serial}, **more})
        while self.receive().get("params", {}).get("version") != self._serial:
            pass
        return self.diagnostics[document["uri"]]


def position(line: int, character: int) -> dict[str, int]:
    return {"line": line, "character": character}


def edit(line: int, start: int, end: int, text: str) -> dict[str, Any]:
    return {"range": {"start": position(line, start), "end": position(line, end)}, "text": text}
