"""The log: typed events, their replay, the settings as data, and the upgrade of older formats."""
