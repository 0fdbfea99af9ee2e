"""The parts of the Workbench screen."""
