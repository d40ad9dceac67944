"""Works the layout out from the settings, the maze and the map."""

from engine.whacky.maze import Maze, Square, load_maze
from hal.chain import MAX_CHANNELS, channels_on, chips_for
from hal.pi.devices import MAX_PIXELS, most_pixels
from pi_controller.board.map_file import WiringMap, read_map
from pi_controller.layout import CONSOLE_PIXELS, Layout
from pi_controller.settings import SettingError, Settings
from pi_controller.settings.checks import blaming


def load_layout(settings: Settings) -> Layout:
    """Reads the maze and the map, and refuses what the chain or the strip cannot carry."""
    if not settings.board.maze:
        raise SettingError('board.maze is empty: name a maze, such as "reference"', "board.maze")
    with blaming("board.maze"):
        maze = load_maze(settings.board.maze)
    first_pixel = CONSOLE_PIXELS if settings.console.fitted else 0
    if not settings.board.fitted:
        wired = WiringMap({}, {}, first_pixel)
    elif settings.board.map:
        with blaming("board.map"):
            wired = read_map(settings.board.map, maze, first_pixel)
    else:
        wired = _in_a_snake(maze, first_pixel)
    channels = wired.channels if settings.has_sensors else {}
    if settings.lights.fitted:
        _check_strip(settings, wired.pixel_count)
    inputs = max(channels.values(), default=-1) + 1
    # A map leaves dead sensors out, but their chips are still in the chain.
    chips = _chips(settings, max(inputs, maze.pellets.bit_count()) if settings.has_pico else inputs)
    return Layout(maze, channels, wired.pixels, wired.pixel_count, chips, settings.console.fitted)


def _in_a_snake(maze: Maze, first_pixel: int) -> WiringMap:
    """Along the top row to the right, back along the next, and so on, as a string is laid."""

    def place(square: Square) -> tuple[int, int]:
        x, y = maze.xy(square)
        return y, x if y % 2 else -x

    squares = sorted(maze.squares, key=place)
    pellets = [square for square in squares if maze.pellets >> square & 1]
    return WiringMap(
        channels={square: channel for channel, square in enumerate(pellets)},
        pixels={square: pixel for pixel, square in enumerate(squares, first_pixel)},
        pixel_count=first_pixel + len(squares),
    )


def _check_strip(settings: Settings, count: int) -> None:
    if count > MAX_PIXELS:
        message = f"this maze needs {count} pixels, and the most allowed is {MAX_PIXELS}"
        raise SettingError(message, "board.maze")
    if count > (most := most_pixels(settings.pins.pixels)):
        raise SettingError(
            f"this maze needs {count} pixels, and GPIO10 drives {most} at most: "
            "use a smaller maze, or set pins.pixels to 21",
            "pins.pixels",
            "board.maze",
        )
    if count >= settings.lights.max_milliamps:
        raise SettingError(
            f"lights.max_milliamps must be over {count}, which {count} dark pixels already draw",
            "lights.max_milliamps",
        )


def _chips(settings: Settings, inputs: int) -> int:
    board = settings.board
    if not settings.has_pico:
        if inputs > len(board.pins):
            message = f"board.pins has {len(board.pins)} pins, and this maze needs {inputs}"
            raise SettingError(message, "board.pins")
        return 0
    if inputs > MAX_CHANNELS:
        message = f"this maze needs {inputs} sensors, and the chain carries {MAX_CHANNELS} at most"
        raise SettingError(message, "board.maze")
    if board.chips and inputs > channels_on(board.chips):
        message = f"board.chips is {board.chips}, and {inputs} sensors need {chips_for(inputs)}"
        raise SettingError(message, "board.chips")
    return board.chips or chips_for(inputs)
