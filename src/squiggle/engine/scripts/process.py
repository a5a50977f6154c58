"""The process that runs a flow's JavaScript. Its one way out is a question to its parent, a line of JSON."""

import json
import signal
import sys
from pathlib import Path

import quickjs  # type: ignore[import-untyped]

MAX_MEMORY_BYTES = 256 * 1024 * 1024


def receive() -> str:
    signal.setitimer(signal.ITIMER_REAL, 0)
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    message, seconds = json.loads(line)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    return json.dumps(message)


def ask(question: str) -> str:
    sys.stdout.buffer.write(question.encode() + b"\n")
    sys.stdout.flush()
    return receive()


def main() -> None:
    context = quickjs.Context()
    context.set_memory_limit(MAX_MEMORY_BYTES)
    context.add_callable("ask", ask)
    evaluate = context.eval(Path(__file__).with_name("globals.js").read_text(encoding="utf-8"))
    request = receive()
    while True:
        try:
            answer = evaluate(request)
        except quickjs.JSException as error:
            answer = json.dumps({"error": str(error).partition("\n")[0]})
        request = ask(answer)


if __name__ == "__main__":
    main()
