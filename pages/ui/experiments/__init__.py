"""The parts of the Experiments screen."""
