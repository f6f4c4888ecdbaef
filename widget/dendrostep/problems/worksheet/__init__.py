"""The stepper with the pen in the student's hand. Other folders may use `Worksheet`.

`work` judges each entry, and `hints` and `summary` put the rest into words. `practice` moves from
one problem to the next, and `keeping` stores it. `view` draws the work in the sizes that `room`
gives, and `widget` shows it.
"""

from dendrostep.problems.worksheet.widget import Worksheet

__all__ = ["Worksheet"]
