"""The worksheet's widget. `view` draws the work in the sizes that `room` gives."""

from dendrostep.ui.worksheet.widget import Worksheet

__all__ = ["Worksheet"]
