import fcntl
import struct

from hal.pi.holders import Holder, holders

# The size and the places of `struct gpio_v2_line_info`'s consumer, offset and flags.
SIZE, CONSUMER, OFFSET, FLAGS = 256, 32, 64, 72
USED, INPUT = 1, 4


def test_each_line_in_use_has_its_label_and_the_program_that_asked_for_it(tmp_path, monkeypatch):
    def line_info(_chip, request, question):
        assert (request, len(question)) == (3 << 30 | SIZE << 16 | 0xB405, SIZE)
        label = {10: b"", 17: b"lg", 27: b"ir-receiver"}.get(question[OFFSET])
        answer = bytearray(question)
        struct.pack_into("32s", answer, CONSUMER, label or b"")
        struct.pack_into("Q", answer, FLAGS, INPUT | USED * (label is not None))
        return bytes(answer)

    monkeypatch.setattr(fcntl, "ioctl", line_info)
    (tmp_path / "gpiochip1").touch()
    for number, chip, line in (7, "gpiochip1", 17), (8, "gpiochip10", 27):
        (tmp_path / f"{number}/fdinfo").mkdir(parents=True)
        (tmp_path / f"{number}/comm").write_text("python3\n")
        (tmp_path / f"{number}/fdinfo/3").write_text(f"gpio-chip:\t{chip}\ngpio-line:\t{line}\n")
    (tmp_path / "9").mkdir()
    assert holders(tmp_path / "gpiochip1", tmp_path) == {
        10: Holder("", ""),
        17: Holder("lg", "python3, process 7"),
        27: Holder("ir-receiver", ""),
    }
