from hal.ports import PartStatus
from pi_controller.tools.harness.findings import driver_failure
from pi_controller.tools.harness.opening import simulated_harness
from tests.pi_controller.tools.builders import STARTER, builder_for


def test_one_sensor_whose_pin_is_busy_is_a_failure_though_the_rest_work():
    with simulated_harness(*builder_for(STARTER)) as harness:
        assert driver_failure(harness, "sensors") is None
        harness._hear([PartStatus("sensors", "channel 1 on GPIO6: 'GPIO busy'")])
        assert "channel 1 on GPIO6" in driver_failure(harness, "sensors").detail
