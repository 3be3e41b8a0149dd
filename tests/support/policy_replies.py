"""Replies of an author of policies, for `MemoryPolicyRun` or the loopback server.

model_server.script(attempt(1, FIRST), attempt(2, SECOND))  # with Terms(attempts=2), the run then ends
model_server.default = author(FIRST, SECOND)  # the same for any number of runs at once
"""

import json
import re


def call(tool, note="", **args):
    return json.dumps({"tool": tool, "args": args, "note": note}) + "\n"


def drafted(number, policy, analysis="The last policy lost its first episode."):
    folder = f"attempt_{number:02}"
    return call("write_file", path=f"{folder}/analysis.md", content=analysis) + call(
        "write_file", path=f"{folder}/policy.py", content=policy
    )


def reported(number, **fields):
    report = {"kept": True, "rationale": "It is worth a try.", "built_on": number - 1 or None, "self_score": 0.5}
    return call("write_file", path=f"attempt_{number:02}/self_report.json", content=json.dumps(report | fields))


def attempt(number, policy, episodes=1, **report):
    """One reply that makes a whole attempt. `report` replaces fields of self_report.json."""
    evaluated = call("evaluate", episodes=episodes, traces=0)
    return drafted(number, policy) + evaluated + reported(number, **report) + call("finish_attempt")


def lesson(advice="Take a win when there is one.", before=1, after=2, scope="task"):
    return call("propose_lesson", advice=advice, before=before, after=after, scope=scope)


def author(*policies, **report):
    """A step that answers any prompt, with the attempt that is due or a lesson. The last policy is repeated."""

    def answer(request):
        prompt = getattr(request, "prompt", request)
        if "propose_lesson" in prompt:
            return lesson()
        number = int(re.findall(r"^Attempt (\d+) of \d+", prompt, re.MULTILINE)[-1])
        return attempt(number, policies[min(number, len(policies)) - 1], **report)

    return answer
