"""Forecasting several steps ahead, by five strategies. See docs/labs/forecast.md."""
