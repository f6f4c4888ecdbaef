"""All guessing: bytes become cells, cells become a `Layout`, and the layout becomes data."""

from dendrostep.reading.calls import as_data, distances, points, read, similarities
from dendrostep.reading.layout import Column, Layout, Role
from dendrostep.reading.matrices.squares import looks_like_matrix
from dendrostep.reading.options import DEFAULTS, table_options, with_table_options
from dendrostep.reading.tables.frames import id_columns
from dendrostep.reading.tables.more_rows import category_columns, new_rows
from dendrostep.reading.tables.points import points_of

__all__ = ["Column", "Layout", "Role", "as_data", "category_columns", "distances", "id_columns"]
__all__ += ["looks_like_matrix", "new_rows", "points", "read", "similarities", "table_options"]
__all__ += ["DEFAULTS", "points_of", "with_table_options"]
