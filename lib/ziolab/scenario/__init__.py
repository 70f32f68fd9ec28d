"""A user's validated system and workload, and the hardware that it names."""

from ziolab.scenario.equipment import Equipment, load_equipment
from ziolab.scenario.schema import Scenario
from ziolab.scenario.spelling import PRESET_NAMES
from ziolab.scenario.yaml_text import load_scenario, parse_scenario, parse_settings

__all__ = [
    "PRESET_NAMES",
    "Equipment",
    "Scenario",
    "load_equipment",
    "load_scenario",
    "parse_scenario",
    "parse_settings",
]
