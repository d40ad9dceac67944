"""What all modes share: who gets each input, when a game starts, and what an idle board does."""

import math
from collections.abc import Iterable

from msgspec.structs import asdict, replace

from engine.whacky.dice import Dice
from engine.whacky.maze import squares_in
from hal.ports import BUTTONS, Hardware
from pi_controller.board.layout import Layout
from pi_controller.board.pellets import News, Pellets, Pulled
from pi_controller.commands import Adjust, Command, CreditPellet, Mask, Play, Start, Tap
from pi_controller.core import idleness, menu, saved
from pi_controller.core.game import Game
from pi_controller.core.prompts import prompt
from pi_controller.games.api import (
    Action,
    Credit,
    Cue,
    Event,
    Hold,
    Press,
    Push,
    Refuse,
    Release,
    Request,
)
from pi_controller.output.presenter import Presenter
from pi_controller.settings import Settings
from pi_controller.settings.schema import ModeName, SoloSettings
from pi_controller.store import Store
from pi_controller.view import Hint, View, hint

_CELEBRATION_S = 3.0
_REFUSAL_S = 2.5
# A push that waited this long for a hanging Pi may no longer start the solenoid.
_STALE_S = 3.0
_OFFER = "HOLD ROLL FOR NEW GAME"


class Lifecycle:
    def __init__(
        self,
        settings: Settings,
        layout: Layout,
        hardware: Hardware,
        store: Store,
        dice: Dice,
        presenter: Presenter,
    ) -> None:
        self._settings, self._maze, self._store = settings, layout.maze, store
        self._dice, self._presenter = dice, presenter
        self.now = self._touched_at = self._pushed_at = hardware.clock.now()
        """The time of the batch in hand, which the controller sets."""
        memory = saved.load_board(store, layout.maze)
        self.pellets = Pellets(settings, layout, hardware, memory, self._news)
        self.preferences = saved.load_preferences(store, settings)
        self._menu: menu.Menu | None = None
        self._refusal: tuple[Hint, float] | None = None
        self._offering = self._roll_took_the_offer = self._start_is_due = False
        self._apply_preferences()
        self.game = self._first_game()

    @property
    def _push_is_fresh(self) -> bool:
        return self.now - self._pushed_at < _STALE_S

    def would_throw(self, now: float) -> bool:
        game = self.game
        in_play = self.pellets.lets_roll_throw(now) and game.stage != "over"
        return in_play and not self._menu and game.mode.accepts_roll(game.state, game.time(now))

    def button(self, event: Push | Release | Hold) -> None:
        offered = self._offering
        if isinstance(event, Push):
            self._touch()
            self._pushed_at = event.at
            self._roll_took_the_offer = offered and event.button == "roll"
        if event == Hold("undo") and not self.pellets.reset:
            self._set_menu(menu.open_menu(self._settings, self.game.session.came_from, self.now))
            self._presenter.sound("menu", self.now)
        elif event == Hold("roll") and self._roll_took_the_offer:
            self._next_game(fire=True)
        elif isinstance(event, Push) and self._menu:
            self._push_in_menu(self._menu, event.button)
        elif isinstance(event, Push):
            self._push(replace(event, at=self.game.time(event.at)))
        elif self.pellets.ready and not self.game.is_attract:
            at = {"at": self.game.time(event.at)} if isinstance(event, Release) else {}
            self._play(replace(event, **at))

    def command(self, command: Command) -> None:
        self._pushed_at = self.now
        match command:
            case Start() | Adjust():
                self._choose(command)
            case Mask(square) | CreditPellet(square) if not self._is_a_pellet(square):
                self._answer([Refuse(hint("no_such_pellet"))])
            case Mask(square, True):
                self.pellets.health.mask(square, "masked")
            case Mask(square):
                self.pellets.unmask(square)
            case Tap(button) if button in BUTTONS:
                self.button(Push(button, self.now))
                self.button(Release(button, self.now))
            case Play() if self.game.is_attract:
                self._next_game(fire=False)
            case Play(words) if self.pellets.ready:
                self._touch()
                self._play(Action(words))
            case CreditPellet(square) if self.pellets.ready and self.game.takes_pellets:
                self._play(Credit(square))
            case _:
                self._answer([Refuse(hint("not_now"))])

    def deadline(self) -> float:
        return min(
            self.pellets.deadline(),
            self.game.deadline() if self.pellets.ready else math.inf,
            self._menu.closes_at if self._menu else self._idle_move()[0],
            self._refusal[1] if self._refusal else math.inf,
        )

    def tick(self) -> None:
        now = self.now
        self.pellets.tick(now)
        if self._refusal and now >= self._refusal[1]:
            self._refusal = None
        if self.pellets.ready and now >= self.game.deadline():
            self._answer(self.game.tick(now))
        if self._menu and now >= self._menu.closes_at:
            self._set_menu(None)
        when, move = self._idle_move()
        if now >= when:
            self._when_idle(move)

    def catch_up(self) -> None:
        """Tells the game what the board has become, before a press and at the end of a batch."""
        pellets, game = self.pellets, self.game
        if not pellets.ready:
            self._start_is_due = True
            return
        if pellets.left_out != game.session.left_out and game.takes_pellets:
            self._answer(game.leave_out(pellets.left_out, self.now))
        if self._start_is_due:
            self._start_is_due = False
            self._answer([Cue("start")])
        pellets.play_has_begun = game.stage != "fresh"

    def view(self) -> View:
        view = self.game.view()
        if self._menu:
            view = menu.view(self._menu, self.preferences, view.pellets)
        elif not self.pellets.ready:
            view = prompt(self.pellets, view.pellets, self.game.epoch)
        elif not self._settings.console.fitted and self.game.session.mode == "table":
            view = replace(view, hint=hint("all_eaten" if view.show else "eat_them_all"))
        elif self._offering and self.game.stage == "playing":
            view = replace(view, hint=hint("offer"), display=f"{view.display} {_OFFER}")
        return replace(view, hint=self._refusal[0]) if self._refusal else view

    def _news(self, news: News) -> None:
        if isinstance(news, Cue):
            self._presenter.sound(news.name, self.now)
        elif self.game.mode.ON_BOARD:
            self._touch()
            if isinstance(news, Pulled):
                self._next_game(fire=False, pulled=news)
            elif self.game.is_attract:
                self._next_game(fire=False)
            elif self.pellets.ready:
                self.catch_up()
                self._play(news)
            else:
                self._refuse_until_ready()

    def _push(self, push: Push) -> None:
        roll = push.button == "roll"
        if self.game.is_attract:
            self._next_game(fire=roll)
        elif not self.pellets.ready:
            plays_on = self.pellets.lets_roll_throw(self.now)
            if not (roll and self._push_is_fresh and self.pellets.roll(self.now)):
                self._refuse_until_ready()
            elif plays_on:
                self.catch_up()
                self._play(push)
        elif not roll or self.game.stage != "over":
            self._play(push)
        elif self.now >= self.game.over_since() + _CELEBRATION_S:
            self._next_game(fire=True)
        else:
            self._answer([Refuse(hint("celebrating"))])

    def _refuse_until_ready(self) -> None:
        self._answer([Refuse(prompt(self.pellets, 0, 0).hint)])

    def _push_in_menu(self, current: menu.Menu, button: str) -> None:
        after, answers = menu.push(current, button, self.preferences, self.now)
        self._set_menu(after)
        for answer in answers:
            if isinstance(answer, Start | Adjust):
                self._choose(answer)
            elif isinstance(answer, Cue):
                self._presenter.sound(answer.name, self.now)
            else:
                self._answer([answer])

    def _set_menu(self, shown: menu.Menu | None) -> None:
        self._menu = shown
        self.game.pause(shown is not None, self.now)

    def _choose(self, command: Start | Adjust) -> None:
        chosen = {name: value for name, value in asdict(command).items() if value is not None}
        mode = chosen.pop("mode", None)
        if chosen:
            self.preferences = replace(self.preferences, **chosen)
            saved.save_preferences(self._store, self._settings, self.preferences)
            self._apply_preferences()
        if isinstance(command, Start):
            self._next_game(fire=True, mode=mode)

    def _apply_preferences(self) -> None:
        preferences = self.preferences
        self._presenter.set_levels(preferences.brightness, preferences.volume)
        self.pellets.allow_coil(preferences.solenoid, self.now)

    def _play(self, event: Event) -> None:
        self._answer(self.game.handle(event, self.now))

    def _answer(self, requests: Iterable[Request]) -> None:
        for request in requests:
            if isinstance(request, Cue):
                if not self.game.is_attract:
                    self._presenter.sound(request.name, self.now)
            elif isinstance(request, Refuse):
                self._refusal = request.hint, self.now + _REFUSAL_S
                self._presenter.blink(request.square, self.now)
                # Nothing may cut the solenoid's warning short.
                self._presenter.sound("warning" if self.pellets.reset else "refuse", self.now)
            elif self._settings.has_sensors and not self.game.is_attract:
                self.pellets.health.saw_credit(request.square)

    def _first_game(self) -> Game:
        boot_mode = self._settings.game.mode
        last = saved.load_game(self._store, self._maze, self._dice, self.now)
        if last and (last.stage == "playing" or (last.stage == "fresh" and last.session.joined)):
            return last
        # A game that nobody has begun starts afresh, so that it has today's settings.
        chosen = last and last.stage == "fresh" and last.session.boot_mode == boot_mode
        if last and chosen and last.session.mode != "attract":
            boot_mode = last.session.mode
        return self._begin(boot_mode, "table", fire=False)

    def _next_game(
        self, fire: bool, mode: ModeName | None = None, pulled: Pulled | None = None
    ) -> None:
        last, settings = self.game, self._settings
        if result := last.result(self.now):
            self._store.save({}, result)
        came_from = last.session.came_from
        if self.game.is_attract and settings.console.locked and settings.game.mode != "attract":
            came_from = settings.game.mode
        self._touch()
        self._menu, self._roll_took_the_offer = None, False
        self.game = self._begin(mode or came_from, came_from, fire)
        if pulled:
            self.pellets.abandon()
        if pulled and pulled.pressed_since:
            self._news(Press(list(squares_in(pulled.pressed_since)), late=True))

    def _begin(self, mode: ModeName, came_from: ModeName, fire: bool) -> Game:
        solo = SoloSettings(self.preferences.side, self.preferences.level)
        settings = replace(self._settings, solo=solo)
        came_from = came_from if mode == "attract" else mode
        game = Game.begin(mode, came_from, settings, self._maze, self._dice, self.now)
        self._start_is_due = game.mode.ON_BOARD
        if game.takes_pellets:
            self.pellets.prepare(self.now, fire and self._push_is_fresh)
        else:
            self.pellets.abandon()
        return game

    def _is_a_pellet(self, square: int) -> bool:
        return square >= 0 and bool(self._maze.pellets >> square & 1)

    def _touch(self) -> None:
        self._touched_at, self._offering, self._refusal = self.now, False, None

    def _idle_move(self) -> tuple[float, idleness.Move]:
        when, move = idleness.next_move(self._settings, self.game, self._touched_at, self._offering)
        return math.inf if self._menu or self.pellets.reset else when, move

    def _when_idle(self, move: idleness.Move) -> None:
        if move == "offer":
            self._offering = True
            self._presenter.sound("offer", self.now)
        else:
            self._next_game(fire=False, mode="attract" if move == "attract" else None)
