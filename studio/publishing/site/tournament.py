"""A tournament's site: its standings, entrants, games, season and rulings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from engine.bot import CONTROLLER_FILE, ROBOT_FILE, Bot
from engine.tournament.schedules import Pairing
from studio.background.pool import Control, Pool
from studio.bots.census import TRAITS
from studio.experiments.common.privacy import Scrubber
from studio.publishing.census import field_census, measure_field
from studio.publishing.pages import Links
from studio.publishing.privacy import SOURCE, Privacy
from studio.publishing.public_tournament import PublicTournament
from studio.publishing.site.contents import Site, slug
from studio.publishing.site.games import SiteGame, stage_games
from studio.publishing.site.replays import Masthead
from studio.publishing.site.zoo import KEY, MODEL_BYTES, PICTURE_BYTES, ZOO, Card, add_zoo, traits_in
from studio.store.bots import stored_bot
from studio.store.database import Store
from studio.tournaments.records import get_tournament
from studio.tournaments.standings import Standing
from studio.tournaments.summary import Summary

GAMES = "games.html"
_SEASON, _ABOUT = "season.html", "about.html"


class TournamentSubject:
    """A tournament as the `Subject` of a site."""

    def __init__(self, store: Store, name: str, privacy: Privacy) -> None:
        self._store, self._privacy = store, privacy
        self._public = public = PublicTournament(store, get_tournament(store, name), privacy)
        self._entrants = public.stages[-1].entrants
        self._pages = {entrant.id: f"entrants/{slug(entrant.name)}.html" for entrant in self._entrants}
        self.games = [
            game for stage in public.stages for game in stage_games(stage, self._pages, stage.name, stage.rules.title)
        ]
        self.other_bytes = len(self._entrants) * (PICTURE_BYTES + MODEL_BYTES)

    def site(self, pool: Pool, control: Control) -> Site:
        public, entrants = self._public, self._entrants
        season = [("Season", _SEASON)] if public.season else []
        pages = [("Standings", "index.html"), ("Entrants", ZOO), ("Games", GAMES), ("Key", KEY), *season]
        site = Site(Masthead(public.tournament.name, (*pages, ("Rulings", _ABOUT))), self._privacy)

        @cache
        def links() -> dict[str, Links]:
            replays = _bracket_replays(site, public.summaries, self.games)
            pictures = pictures_of(site, (entrant.bot for entrant in entrants))
            return {"links": Links(self._pages, pictures, f"{_ABOUT}#forfeits", replays)}

        site.add_page("index.html", "tournament", links, public=public, games=self.games)
        site.add_page(_ABOUT, "about", links, public=public)
        site.add_page(GAMES, "games", games=self.games)
        if public.season:
            site.add_page(_SEASON, "season", season=public.season)
        measure_field(self._store, entrants, pool, control)
        self._add_entrants(site)
        return site

    def _add_entrants(self, site: Site) -> None:
        stage, census = self._public.stages[-1], field_census(self._store, self._entrants)
        standings, games, cards = standings_by_entrant(self._public.summaries), games_by_page(self.games), {}
        scrubber = Scrubber([])
        site.add_models(entrant.bot for entrant in self._entrants)
        for position, (entrant, design) in enumerate(zip(self._entrants, census.designs, strict=True)):
            page, traits = self._pages[entrant.id], traits_in(design)
            bot = stored_bot(self._store, entrant.bot) if entrant.bot and site.privacy.includes(SOURCE) else None
            mass = f"{design['mass_kg']:,.0f} kg" if design["mass_kg"] else ""
            site.add_page(
                page,
                "entrant",
                entrant=entrant,
                remark=stage.excluded.get(position, entrant.reason),
                standings=standings[entrant.id],
                traits=[*filter(None, [mass]), *(TRAITS[trait].title for trait in traits)],
                games=games[page],
                sources=scrubber.value(sources_of(bot)),
            )
            detail = " · ".join(filter(None, [entrant.notes.author or entrant.notes.model, mass]))
            cards[entrant.id] = Card(entrant.name, page, entrant.bot, detail, traits)
        ranked = [row.entrant.id for summary in reversed(self._public.summaries) for row in summary.standings.rows]
        add_zoo(site, "Entrants", [cards[each] for each in dict.fromkeys([*ranked, *cards])], census, {})


def sources_of(bot: Bot | None) -> dict[str, str]:
    return {CONTROLLER_FILE: bot.controller or "", ROBOT_FILE: bot.xml} if bot else {}


def pictures_of(site: Site, digests: Iterable[str | None]) -> dict[str, str]:
    return {digest: site.picture(digest) for digest in digests if digest and site.picture(digest)}


def standings_by_entrant(summaries: Iterable[Summary]) -> Mapping[int, list[tuple[Summary, Standing]]]:
    """By an entrant's id, its row in each stage that rated it."""
    rows = defaultdict(list)
    for summary in summaries:
        for row in summary.standings.rated:
            rows[row.entrant.id].append((summary, row))
    return rows


def games_by_page(games: Iterable[SiteGame]) -> Mapping[str, list[SiteGame]]:
    """Each entrant's games, by its page."""
    own = defaultdict(list)
    for game in games:
        for page in {game.red.page, game.blue.page}:
            own[page].append(game)
    return own


def _bracket_replays(
    site: Site, summaries: Sequence[Summary], games: Sequence[SiteGame]
) -> dict[tuple[str, Pairing], str]:
    scheduled = ((summary, game) for summary in summaries for game in summary.stage.games)
    return {
        (summary.stage.name, Pairing(game.red, game.blue, game.seed)): listed.page
        for (summary, game), listed in zip(scheduled, games, strict=True)
        if summary.bracket and site.replay(listed)
    }
