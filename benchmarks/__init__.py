"""Measurements against targets. Each public module has a `run()` that yields `Result`s."""
