"""The real tasks on two seeds each. Run as a module, it is `arena` with those."""

from dataclasses import replace

from engine.tasks import registry
from studio.cli import main

_READ = registry.read_table


def shrink_tasks(set_attribute, **changes):
    def read(text):
        return [replace(task, **{"seeds": 2, "opponents": task.opponents[:1]} | changes) for task in _READ(text)]

    set_attribute(registry, "read_table", read)
    registry.tasks.cache_clear()


if __name__ == "__main__":
    shrink_tasks(setattr)
    main.main()
