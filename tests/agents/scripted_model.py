"""A stand-in for a model, on loopback. It plays a script in each agent's wire format, and keeps what it was sent."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from typing import NamedTuple


class Call(NamedTuple):
    """One step of a script. The other kind is a string: the model says it, and wants to stop."""

    tool: str
    arguments: dict


def _anthropic(step, number):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step.tool, "input": {}}
        delta, end = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    else:
        block, delta, end = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "x", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": end}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(step, number):
    if isinstance(step, Call):
        namespace, _, name = step.tool.rpartition(".")
        call = {"call_id": f"call_{number}", "name": name, "arguments": json.dumps(step.arguments)}
        item = {"type": "function_call", **call, **({"namespace": namespace} if namespace else {})}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    response = {"id": f"resp_{number}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def _gemini(step, number):
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if isinstance(step, Call) else {"text": step}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_FORMATS = {"/messages": _anthropic, "/responses": _responses, ":streamGenerateContent": _gemini}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        events = next((events for end, events in _FORMATS.items() if path.endswith(end)), None)
        if events is None:
            self.send_error(404)
            return
        step = "Yes."  # to a question on the side, such as for a title
        with self.server.one_at_a_time:  # a subagent may ask beside its parent
            if sent.get("tools"):
                self.server.requests.append(sent)
                step = next(self.server.script, "The script is over.")
            number = len(self.server.requests)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(step, number):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *args):
        """Keeps the output of a failed test short."""


@contextmanager
def scripted_model(script):
    """Gives the model's address, and the list to which each request is added.

    A script is a list of steps, or a generator function that is given the list of requests.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.one_at_a_time = [], Lock()
        server.script = script(server.requests) if callable(script) else iter(script)
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", server.requests
        finally:
            server.shutdown()
