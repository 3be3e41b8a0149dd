"""What a model might reply, holding bots that are cheap to judge."""

from dataclasses import replace

from tests.support.bots import rover
from tests.support.entrants import quitter


def as_read(bot):
    """As it comes out of a reply, where the XML ends with a line break."""
    return replace(bot, xml=bot.xml.rstrip() + "\n")


# Three whole rounds against the block, so use one of these where you can and let a store remember its games.
QUALIFIER = as_read(quitter(20, "Circler"))
OVERWEIGHT = as_read(replace(rover(name="Anvil"), xml=rover().xml.replace('size="0.1"', 'size="0.4"')))
BAD_SYNTAX = as_read(rover("return {'left': 0, 'right': 0", name="Typo"))
GARBAGE = "Robots are machines that can carry out a series of actions."


def crasher(step=3, name=None):
    """Valid but unqualified, and over in a moment: it fails at that step of every game. The later one wins."""
    bot = rover(f"assert obs['t'] < {step}\nreturn {{'left': 0.5, 'right': 1}}", name=name or f"Crasher {step}")
    return as_read(bot)


def sections(bot, **changes):
    return {
        "name": bot.name,
        "design_strategy": "Keep moving and outlast the opponent.",
        "hardware_plan": "Two rubber wheels around a steel ball.",
        "combat_plan": "Drive in a circle, far from the rim.",
        "robot_xml": f"```xml\n{as_read(bot).xml}```",
        "controller_code": f"```python\n{bot.controller}```",
    } | changes


def reply(bot=QUALIFIER, heading="[[ ## {} ## ]]\n", **changes):
    """Well formed. Keywords replace sections or add to them."""
    return "\n\n".join(heading.format(name) + text for name, text in sections(bot, **changes).items())
