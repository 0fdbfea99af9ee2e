"""The parts of the Compare tables screen."""
