from lstt_core.stats.mmd import MmdStatistic


class AggregatedStatistic(MmdStatistic):
    method = "aggregated"
    title = "Aggregated LSTT"
    statistic_name = "Evidence"
