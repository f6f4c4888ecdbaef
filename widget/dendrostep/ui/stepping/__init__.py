"""The stepper: its state in `session`, and its bars and gestures around that."""

from dendrostep.ui.stepping.stepper import Stepper
