"""From a table to defended clusters, for people who write no code."""

from dendrostep.ui.playground.playground import Playground

__all__ = ["Playground"]
