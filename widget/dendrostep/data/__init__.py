"""The strict core: points, matrices, their metrics, texts and sequences. It guesses nothing.

`make_points` checks a table of numbers, and every distance comes from `Data.block`, `Data.among`
or `Data.square`. Behind those, `definitions.py` has the metrics as the books give them, and
`blocks.py` measures many pairs at once.
"""

from dendrostep.data.alignments import Alignment, looks_like_sequences, make_sequences
from dendrostep.data.blocks import Squares
from dendrostep.data.definitions import ANGLES, EARTH_RADIUS, ranks
from dendrostep.data.embedding import Embedding, FromSquares
from dendrostep.data.labels import (
    as_labels,
    default_labels,
    given_labels,
    in_order_of,
    index_labels,
    is_row_numbers,
    listed_labels,
)
from dendrostep.data.making import make_points, with_rows
from dendrostep.data.metrics import (
    HUGE,
    METRICS,
    METRICS_FOR_GAPS,
    METRICS_THAT_KEEP_FLAT_COLUMNS,
    TINY,
    YES_NO_METRICS,
    is_flat,
    metric_name,
    standardise,
)
from dendrostep.data.model import Categories, Data, Documents, Matrix, Points
from dendrostep.data.square import mirrored
from dendrostep.data.texts import documents
