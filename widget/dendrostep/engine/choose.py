"""Which algorithm does which job. Every one is exact: they differ only in which tie they take."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from dendrostep.data import Data, Embedding, Points
from dendrostep.engine import jobs
from dendrostep.engine.diana import divide
from dendrostep.engine.line import along_line
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.merges import Merges
from dendrostep.engine.methods import Custom, Divisive, Method
from dendrostep.engine.needs import require_every_pair, require_matrix, require_points
from dendrostep.errors import InputError
from dendrostep.progress import progress
from dendrostep.threads import serial_blas

TEXTBOOK_UP_TO = 100
TIE_RULE_UP_TO = 500
"""Up to this many items, a tie goes to the first pair in the matrix's reading order."""
MANY_COLUMNS, MATRIX_UP_TO = 150, 4000
"""With this many columns, measuring each pair once beats searching, while the matrix is small."""
SMALL_PRODUCTS = range(1_500_000, 300_000_000)
"""For these sizes (pairs times columns) BLAS gets one thread: more gain nothing, and keep the
cores busy long after the job."""

Job = Callable[[], Merges]


def link(data: Data, method: Method, any_tie: bool = False) -> Merges:
    """The hierarchy of `data`. With `any_tie`, a small table gives up the tie rule for speed."""
    width = len(data.columns) if isinstance(data, Points) else 0
    blas = serial_blas() if len(data) ** 2 * width in SMALL_PRODUCTS else nullcontext()
    with progress(f"Clustering ({method.name})", len(data) - 1), blas:
        try:
            return choose_job(data, method, any_tie)()
        except MemoryError:
            raise InputError(
                f"The memory ran out during method={method.name!r} on {len(data):,} items. "
                "Close other work, or cluster a sample of the rows."
            ) from None


def why_unfit(data: Data, method: Method) -> str | None:
    """The message with which `link` would refuse the job as too large, found without doing it."""
    try:
        choose_job(data, method)
    except InputError as refusal:
        return str(refusal)
    return None


def choose_job(data: Data, method: Method, any_tie: bool = False) -> Job:
    """The first line that applies decides. Raises if the job cannot fit."""
    n = len(data)
    if isinstance(method, Divisive):
        require_matrix(data, method.name, n, copies=2)
        return partial(divide, data)
    if n <= (2 if any_tie else TIE_RULE_UP_TO) or isinstance(method, Custom):
        require_matrix(data, method.name, n)
        return partial(jobs.by_textbook if n <= TEXTBOOK_UP_TO else jobs.by_generic, data, method)
    if data.embedding and not _suits_matrix(*data.embedding.points.shape):
        return _on_points(data, data.embedding, method)
    if method.looks_at == "nearest":
        return partial(jobs.by_prim, data)
    require_matrix(data, method.name, n)
    if method.can_invert:
        return partial(jobs.by_generic, data, method, any_tie=True)
    return partial(jobs.by_chain, data, method)


def _suits_matrix(count: int, width: int) -> bool:
    return count <= (TIE_RULE_UP_TO if width < MANY_COLUMNS else max(MATRIX_UP_TO, 2 * width))


def _on_points(data: Data, embedding: Embedding, linkage: Linkage) -> Job:
    require_points(embedding.points, linkage)
    points = jobs.Distinct(embedding)
    if data.is_euclidean and (line := along_line(points.centres.anchors)):
        return partial(jobs.by_line, points, linkage, *line)
    if linkage.looks_at == "nearest":
        return partial(jobs.by_boruvka, points)
    if linkage.looks_at == "centres":
        return partial(jobs.by_centres, points, linkage)
    require_every_pair(data, points.centres.anchors, linkage)
    return partial(jobs.by_members, points, linkage)
