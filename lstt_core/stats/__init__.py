"""The statistics. Each plugs into the engine through `permutation.statistic.Statistic`."""
