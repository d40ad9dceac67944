"""Random games on random mazes hold the rules' invariants."""

from hypothesis import given, settings, strategies

from engine.whacky.dice import PIECES, Dice, Throw
from engine.whacky.game import Game
from engine.whacky.maze import mask_of, squares_in
from engine.whacky.position import Position
from engine.whacky.record import write_record
from engine.whacky.routes import end_squares, ends, routes, shortest_way, suppose, walk
from tests.engine.whacky.playing import mazes, read

GAMES = (mazes(), strategies.sampled_from(["pass", "land"]), strategies.integers(0, 9999))


def play(maze, catch, seed):
    dice, game = Dice(seed=seed), Game(Position.opening(maze, catch))
    while not game.position.winner and len(game.facts) < 60:
        yield game
        game = act(game, dice)
    yield game


def act(game, dice):
    position, random = game.position, dice.random
    pellet = random.choice(list(squares_in(position.pellets)))
    out = [piece for piece in PIECES[1:] if position.square_of(piece) != position.maze.cage]
    if random.random() < 0.02:
        return game.credit(pellet)
    if position.move:
        return game.walk(random.choice(list(position.legal_steps())))
    if out and random.random() < 0.1:
        return game.slip(random.choice(out), pellet)
    if position.turns.saved_powers and random.random() < 0.5:
        return game.spend_power()
    return game.throw(dice.throw_wit() if position.turns.turn == "wit" else dice.throw_monsters())


@settings(max_examples=60)
@given(*GAMES)
def test_every_step_holds_the_invariants(maze, catch, seed):
    before = Position.opening(maze, catch)
    for game in play(maze, catch, seed):
        now = game.position
        assert now.pellets & ~before.pellets == 0
        assert (before.pellets ^ now.pellets).bit_count() <= 1
        assert before.turns.lives - now.turns.lives in (0, 1)
        assert min(now.turns.rolls_left, now.turns.power_rolls, now.turns.saved_powers) >= 0
        assert (now.winner == "wit") == (not now.pellets and now.turns.lives > 0)
        assert now.turns.lives or now.winner == "monsters"
        assert maze.is_open(*maze.xy(now.wit))
        if now.move:
            assert list(now.legal_steps())
        elif not now.winner:
            standing = [square for square in (now.wit, *now.monsters) if square != maze.cage]
            assert len(standing) == len(set(standing))
        if now.turns.lives < before.turns.lives and not now.winner:
            assert not before.turns.powered
            assert (now.wit, now.turns.rolls_left, now.turns.power_rolls) == (maze.start, 2, 0)
        for was, at in zip(before.monsters, now.monsters, strict=True):
            assert now.winner or at in (was, maze.cage, *maze.next_to[was].values())
        before = now


@settings(max_examples=30)
@given(*GAMES)
def test_a_game_reads_back_from_its_record(maze, catch, seed):
    games = list(play(maze, catch, seed))
    for game in [*games[::17], games[-1]]:
        again = read(write_record(game))
        assert again.facts == (game.facts[:-1] if game.position.move else game.facts)
        assert game.position.move or again.summary() == game.summary()
        assert Game(game.setup, game.facts).position == game.position


def squares_along(position, route):
    square = position.square_of(position.move.piece)
    return [square := position.maze.exits[square][direction] for direction in route]


@settings(max_examples=40)
@given(*GAMES)
def test_end_squares_and_shortest_ways_agree_with_the_list_of_routes(maze, catch, seed):
    for game in list(play(maze, catch, seed))[-2::-25]:
        for piece in ("wit", "red"):
            position = suppose(game.position, Throw(piece, 1 + seed % 5))
            paths = {route: squares_along(position, route) for route in routes(position)}
            routed = end_squares(position)
            assert routed.keys() == {path[-1] for path in paths.values()}
            assert all(paths[route][-1] == square for square, route in routed.items())
            if piece == "wit" and position.pellets.bit_count() > 5:
                check_shortest_ways(position, paths)


@settings(max_examples=40)
@given(*GAMES)
def test_the_ends_are_the_same_without_their_routes(maze, catch, seed):
    for number, game in enumerate(list(play(maze, catch, seed))[::5]):
        position = suppose(game.position, Throw("wit", 1 + number % 8))
        assert ends(position) == mask_of(end_squares(position))


@given(mazes())
def test_the_squares_around_a_square_are_its_neighbours(maze):
    for square in set(maze.squares) - {maze.cage}:
        assert maze.around(1 << square) == mask_of(maze.neighbours(square))


def check_shortest_ways(position, paths):
    for square in position.maze.squares:
        ways = {route[: path.index(square) + 1] for route, path in paths.items() if square in path}
        cost = {way: (len(way), walk(position, way).pellets.bit_count()) for way in ways}
        assert cost.get(shortest_way(position, square)) == min(cost.values(), default=None)
