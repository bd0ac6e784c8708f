"""A loopback chat endpoint that serves answers from files, and notes the requests that have none.

An answer is found by its case, turn and call, never by the prompt's text.
"""

import hashlib
import json
import shutil
from pathlib import Path

from evals.harness import Json
from tests.support.endpoint import Endpoint, Reply, Request, completion, error


class FileEndpoint(Endpoint):
    def __init__(self, answers: Json) -> None:
        super().__init__(self._reply)
        self.answers, self.unanswered = answers, {}
        self.begin("")

    @staticmethod
    def answers_in(folder: Path) -> Json:
        answers = {}
        for path in sorted(folder.glob("answers/*.json")):
            try:
                answers[path.stem] = json.loads(path.read_bytes())
            except ValueError as fault:
                raise ValueError(f"{path} is not JSON: {fault}") from None
        return answers

    def begin(self, turn: str) -> None:
        self._turn, self._calls, self.is_waiting = turn, 0, False

    def _reply(self, request: Request) -> Reply:
        self._calls += 1
        key = f"{self._turn}.{self._calls}"
        if key not in self.answers:
            self.unanswered[key], self.is_waiting = request.body, True
            return error(404, f"{key} has no answer")
        answer = self.answers[key]
        if "tool_calls" not in answer:
            return completion(json.dumps(answer, ensure_ascii=False))
        calls = [
            {
                "id": f"call-{key}-{n}",
                "type": "function",
                "function": call | {"arguments": json.dumps(call["arguments"])},
            }
            for n, call in enumerate(answer["tool_calls"])
        ]
        return completion(None, finish="tool_calls", message={"tool_calls": calls})

    def write_requests(self, folder: Path) -> list[str]:
        """Write each as text, and name them. What many requests share is written once."""
        shutil.rmtree(folder / "requests", ignore_errors=True)
        for name in ("requests", "answers", "shared"):
            (folder / name).mkdir(parents=True, exist_ok=True)

        def shared(kind: str, text: str) -> str:
            name = f"shared/{kind}-{hashlib.sha256(text.encode()).hexdigest()[:6]}.txt"
            (folder / name).write_text(text + "\n", encoding="utf-8")
            return name

        for key, body in self.unanswered.items():
            system, *others = body["messages"]
            lines = [f"[system] {shared('system', system['content'])}"]
            lines += [
                f"[{n}] {shared(n, json.dumps(body[n]))}" for n in ("tools", "response_format") if n in body
            ]
            lines += [f"[{m['role']}] {m.get('content') or json.dumps(m['tool_calls'])}" for m in others]
            (folder / "requests" / f"{key}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return [f"requests/{key}.txt" for key in self.unanswered]
