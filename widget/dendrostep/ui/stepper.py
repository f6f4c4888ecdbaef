"""The stepper's old place, until its users import it from `dendrostep.ui`."""

from dendrostep.ui.stepping import Stepper

__all__ = ["Stepper"]
