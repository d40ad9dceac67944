"""The solenoid driver's values, for the bill of materials, the schematic and the simulation."""

COIL_VOLTS = 12
COIL_AMPS = 1.0
# An IEC 60127-2 sheet 3 fuse opens within 2 minutes at 2.1 times its rating, and holds 2.75 times
# for at least 600 ms. Between the two it passes every pulse and still opens on a stuck coil.
FUSE_AMPS = 0.4
CUT_OFF_CELSIUS = 72
MOSFET_VOLTS = 30

OHMS = {"R1": 4_700, "R2": 470_000, "R3": 470, "R4": 10_000}
FARADS = {"C1": 1e-6, "C2": 470e-6}
TYPES = {
    "U1": "CD74HC221",
    "U2": "74HC08",
    "Q1": "AO3400A",
    "D1": "1N5822",
    "D2": "P6KE18A",
    "D3": "1N4148",
    "F1": f"T{FUSE_AMPS * 1000:g} mA",
    "F2": f"{CUT_OFF_CELSIUS} °C",
    "L1": f"{COIL_VOLTS} V, {COIL_AMPS:g} A",
}


def value(reference: str) -> str:
    """What is printed beside a part such as `R2`."""
    if reference in OHMS:
        ohms = OHMS[reference]
        return f"{ohms / 1000:g} kΩ" if ohms >= 1000 else f"{ohms} Ω"
    if reference in FARADS:
        return f"{FARADS[reference] * 1e6:g} µF"
    return TYPES[reference]
