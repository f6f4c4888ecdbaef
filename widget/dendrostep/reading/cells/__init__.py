"""From bytes to cells, and from a cell to its number. Nothing here knows of headers or labels."""

from dendrostep.reading.cells.files import from_file
from dendrostep.reading.cells.grid import Cells, Source, kept
from dendrostep.reading.cells.notation import numbers_in, scanned
from dendrostep.reading.cells.numerals import GAPS, UNIT, is_blank, is_number, is_word, numeral
from dendrostep.reading.cells.text import from_text

__all__ = ["GAPS", "UNIT", "Cells", "Source", "from_file", "from_text", "is_blank", "is_number"]
__all__ += ["is_word", "kept", "numbers_in", "numeral", "scanned"]
