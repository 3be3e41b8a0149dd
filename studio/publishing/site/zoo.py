"""The pages that show a census: the zoo, whose bots are filtered by trait, and the dichotomous key."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from studio.bots.census import NOTE, TRAITS, Leaf, leaves
from studio.bots.census.summary import Census
from studio.publishing.site.contents import Site

ZOO, KEY = "zoo.html", "key.html"
PICTURE_BYTES, MODEL_BYTES = 20_000, 8000  # roughly, for a sample bot, with its share of the pages


class Card(NamedTuple):
    """One bot in the zoo."""

    name: str
    page: str
    digest: str | None
    detail: str
    traits: Sequence[str]  # keys of TRAITS
    tags: Sequence[str] = ()  # what else it can be filtered by


def traits_in(design: Mapping[str, Any]) -> list[str]:
    """The traits that a row of a census has."""
    return [trait for trait in TRAITS if design[trait]]


def add_zoo(site: Site, title: str, cards: Sequence[Card], census: Census, tags: Mapping[str, str]) -> None:
    """Adds both pages, and the bots' pictures. `tags` gives the title of each that the cards have."""
    site.add_pictures(card.digest for card in cards)
    counts = Counter(tag for card in cards for tag in (*card.traits, *card.tags))
    titles = {**tags, **{trait: TRAITS[trait].title for trait in TRAITS}}
    filters = [(tag, title, counts[tag]) for tag, title in titles.items() if 0 < counts[tag] < len(cards)]
    site.add_page(ZOO, "zoo", title=title, cards=cards, filters=filters, traits=TRAITS, note=NOTE)
    measured = [design["digest"] for design in census.designs if design["labels"]]
    by_digest = {card.digest: card for card in reversed(cards)}
    members: dict[Leaf, list[Card]] = {}
    for leaf in leaves(census.key) if census.key else ():
        digests = dict.fromkeys([leaf.example.digest, *(measured[place] for place in leaf.members)])
        members[leaf] = [by_digest[digest] for digest in digests]
    site.add_page(KEY, "key", key=census.key, members=members, note=NOTE)
