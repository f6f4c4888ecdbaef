"""All guessing: from files, pastes and tables to data."""

from dendrostep.reading.bare import as_data
from dendrostep.reading.columns import Kind, kind_by_header
from dendrostep.reading.files import read
from dendrostep.reading.matrices import distances, similarities
from dendrostep.reading.options import table_options, with_table_options
from dendrostep.reading.squares import looks_like_matrix
from dendrostep.reading.tables import points

__all__ = [
    "Kind",
    "as_data",
    "distances",
    "kind_by_header",
    "looks_like_matrix",
    "points",
    "read",
    "similarities",
    "table_options",
    "with_table_options",
]
