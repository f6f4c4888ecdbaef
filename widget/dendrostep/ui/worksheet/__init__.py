"""The worksheet's widget. `view` makes a scene of the work, and `bars` the HTML around it."""

from dendrostep.ui.worksheet.widget import Worksheet
