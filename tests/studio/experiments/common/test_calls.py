from engine.tasks import registry
from studio.experiments.common import calls
from studio.experiments.policy.runs import create_policy_run


def test_a_growing_conversation_is_stored_once_and_read_back_whole(store):
    run = create_policy_run(store, "ada", registry.find_task("kuhn-poker"), None, "", 1, shielded=True)
    prompts = ["Opening é. " + "a turn \0🙂" * turns for turns in range(200)] + ["Opening é. In short."]
    before = ""
    for call, prompt in enumerate(prompts, 1):
        calls.save_prompt(store, run, call, prompt + "too long", before)
        before = calls.save_prompt(store, run, call, prompt, before)
    assert sum(len(call.prompt) for call in calls.list_calls(store, run)) < len(prompts[-2]) + 20
    assert [calls.find_call(store, run, call).prompt for call in (1, 150, 201)] == [prompts[n] for n in (0, 149, 200)]
