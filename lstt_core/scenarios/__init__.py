"""Seeded generators that know their true ratio. The real example tables are in `examples`."""

from lstt_core.scenarios.gallery import SCENARIOS
from lstt_core.scenarios.scenario import Effect, Scenario

__all__ = ["SCENARIOS", "Effect", "Scenario"]
