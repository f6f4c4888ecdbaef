"""All guessing: bytes become cells, cells become a `Layout`, and the layout becomes data.

A table is read by four rules, in `tables/`: rows.py, faults.py, kinds.py and long.py.
"""

from dendrostep.reading.calls import as_data, distances, points, read, similarities
from dendrostep.reading.cells.files import ENCODINGS
from dendrostep.reading.layout import Column, Layout, Role
from dendrostep.reading.matrices.squares import looks_like_matrix
from dendrostep.reading.options import DEFAULTS, table_options, with_table_options
from dendrostep.reading.tables.more_rows import category_columns, id_columns, new_rows
from dendrostep.reading.tables.points import points_of
