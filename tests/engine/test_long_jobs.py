"""Memory refusals and progress bars."""

import io
import re
import subprocess
import sys
import tracemalloc
from contextlib import redirect_stdout

import dendrostep as ds
import numpy as np
import pytest
from dendrostep import memory, progress, threads
from dendrostep.engine import resolve, why_unfit
from engine.oracles import METHODS, shaped
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info, threadpool_limits

MB = 10**6


@pytest.fixture
def container(tmp_path, monkeypatch):
    """Stand-ins for the files in which Linux describes control groups."""
    monkeypatch.setattr(memory, "MEMBERSHIPS", tmp_path / "memberships")
    monkeypatch.setattr(memory, "CONTROL_GROUPS", tmp_path)

    def write(memberships, files):
        for name, text in {"memberships": memberships, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return write


@pytest.fixture
def little_memory(container):
    container("0::/", {"memory.max": 150 * MB, "memory.current": 100 * MB})


def test_version_2_counts_a_limit_higher_up_and_frees_cached_files(container):
    pod = {"memory.max": 90 * MB, "memory.current": 70 * MB}
    pod["memory.stat"] = f"anon {50 * MB}\ninactive_file {15 * MB}\nactive_file {5 * MB}"
    own = {"pod/own/memory.max": "max", "pod/own/memory.current": 60 * MB}
    container("0::/pod/own", own | {f"pod/{name}": text for name, text in pod.items()})
    assert memory.free_memory() == 40 * MB


def test_version_1_inside_a_container_that_sees_only_its_own_group(container):
    files = {"limit_in_bytes": 90 * MB, "usage_in_bytes": 70 * MB}
    files["stat"] = f"inactive_file {MB}\ntotal_inactive_file {10 * MB}"
    container(
        "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/",
        {f"memory/memory.{name}": text for name, text in files.items()},
    )
    assert memory.free_memory() == 30 * MB


def test_without_control_groups_the_machine_decides(container):
    assert memory.free_memory() > 100 * MB
    with pytest.raises(ds.InputError, match="The job needs 800.0 TB, and .* is free. Try less."):
        memory.require_memory(8 * 10**14, "The job", "Try less.")


@pytest.mark.parametrize(
    "metric, method, message",
    [
        ("euclidean", "divisive", "needs 400 MB, and 50 MB is free.*Ward, single, complete"),
        ("euclidean", np.max, "needs 200 MB"),
        ("cityblock", "average", "needs 200 MB.*Single linkage needs no such matrix"),
    ],
)
def test_a_matrix_that_cannot_fit_is_refused(little_memory, metric, method, message):
    with pytest.raises(ds.InputError, match=message):
        ds.cluster(ds.points(shaped("uniform", 5000, 2), metric=metric), method)


def test_what_the_refusal_offers_does_work(little_memory):
    points = shaped("uniform", 3000, 2)
    tree = ds.cluster(ds.points(points, metric="cityblock"), "single")
    assert len(tree.heights) == len(ds.cluster(points, "ward").heights) == 2999
    with pytest.raises(ds.InputError, match="matrix of step 0 needs"):
        tree.step(0).matrix  # noqa: B018


@pytest.mark.parametrize(
    "method, free, message",
    [
        ("average", 500, "200,000 distinct points needs 821 MB.*Ward, single"),
        ("ward", 20, "200,000 points needs"),
    ],
)
def test_too_many_points(container, method, free, message):
    container("0::/", {"memory.max": free * MB, "memory.current": 0})
    with pytest.raises(ds.InputError, match=message):
        ds.cluster(shaped("uniform", 200_000, 2), method)


def percentages(printed):
    return [int(number) for number in re.findall(r"(\d+)%\|", printed)]


@pytest.mark.parametrize("method", [*METHODS, "divisive"])
def test_a_long_job_fills_a_bar(method, monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0)
    ds.cluster(shaped("uniform", 501, 2).round(2), method)
    printed = capsys.readouterr()
    shown = percentages(printed.err)
    assert f"Clustering ({method})" in printed.err and printed.out == ""
    assert shown == sorted(shown) and shown[0] < 10 and shown[-1] == 100


def test_cheap_merges_do_not_fill_the_bar_before_every_pair_is_measured(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0)
    ds.cluster(np.tile(shaped("uniform", 1500, 2), (30, 1)), "average")
    printed = capsys.readouterr().err
    assert percentages(printed[: printed.index("measuring")])[-1] < 25


@pytest.mark.parametrize(
    "work, title",
    [
        (lambda tree: tree.step(10).matrix, "Comparing clusters"),
        (lambda tree: tree.step(290).matrix, "Comparing clusters"),
        (lambda tree: tree.silhouettes(), "Silhouettes: 100%"),
        (lambda tree: tree.cophenetic_correlation(), "Cophenetic correlation: 100%"),
        (lambda tree: tree.to_newick(), "Writing Newick: 100%"),
        (lambda tree: tree.merge_table(), "Naming clusters: 100%"),
        (lambda _: ds.read(io.StringIO("x,y\n" + "1,2\n3,5\n" * 600)), "Reading: 100%"),
    ],
)
def test_long_work_before_and_after_clustering_shows_a_bar(work, title, monkeypatch, capsys):
    tree = ds.cluster(shaped("uniform", 300, 2), "average")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0)
    work(tree)
    assert title in capsys.readouterr().err


def test_an_interrupted_job_clears_its_bar(monkeypatch, capsys):
    def impatient(block):
        raise KeyboardInterrupt

    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        ds.cluster([1, 2, 4], impatient)
    printed = capsys.readouterr().err
    assert "measuring" in printed and printed.endswith(" \r")


def test_a_short_job_prints_nothing(capsys):
    ds.cluster([1, 2, 4])
    assert capsys.readouterr() == ("", "")


def test_too_many_pairs_to_measure():
    with pytest.raises(ds.InputError, match="31,250,125,000 pairs, and the limit is 250,000"):
        ds.cluster(shaped("uniform", 250_001, 2), "complete")


@pytest.mark.slow
@pytest.mark.parametrize("method, shape", [("complete", "uniform"), ("average", "long tails")])
def test_a_job_that_starts_fits_in_the_memory_it_asked_for(container, method, shape):
    points = ds.points(shaped(shape, 2500, 50))
    container("0::/", {"memory.max": 79 * MB, "memory.current": 0})
    with pytest.raises(ds.InputError, match="needs 80 MB"):
        ds.cluster(points, method)
    container("0::/", {"memory.max": 81 * MB})
    tracemalloc.start()
    try:
        heights = ds.cluster(points, method).heights
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 80 * MB
    np.testing.assert_allclose(heights, linkage(points.coordinates, method)[:, 2], rtol=1e-9)


def test_whether_a_method_fits_can_be_asked_first(little_memory):
    data = ds.points(shaped("uniform", 5000, 2))
    assert why_unfit(data, resolve("ward", data)) is None
    assert "needs 400 MB, and 50 MB is free" in why_unfit(data, resolve("divisive", data))


def run(script):
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit")
def test_a_matrix_that_only_just_fits_a_ulimit_is_measured_and_a_larger_one_refused():
    printed = run("""
import resource, psutil, numpy as np, dendrostep as ds, dendrostep.memory
def allow(room):
    limit = psutil.Process().memory_info().vms + room
    resource.setrlimit(resource.RLIMIT_AS, (limit, resource.getrlimit(resource.RLIMIT_AS)[1]))
data = ds.points(np.random.default_rng(0).random((3000, 200)) > 0.8, metric="hamming")
allow(75_000_000 + dendrostep.memory.RESERVE)
print(len(ds.cluster(data).heights))
allow(500_000_000)
points = np.random.default_rng(0).random((6000, 2))
print(len(ds.cluster(points, "single").heights))
try:
    ds.cluster(points, "divisive")
except ds.InputError as error:
    print(error)
""")
    assert printed.split()[:2] == ["2999", "5999"] and "needs 576 MB, and" in printed


def test_measuring_in_threads_is_exact_and_gives_blas_its_threads_back(monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: 2)
    marks = np.random.default_rng(0).random((900, 40)) > 0.8
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        square = ds.points(marks, metric="hamming").square()
        assert threadpool_info() == before
    np.testing.assert_array_equal(square, cdist(marks, marks, "hamming"))


@pytest.mark.slow
def test_clustering_with_a_bar_needs_no_psutil_threads_or_widgets():
    printed = run("""
import sys, threading, warnings
sys.modules["psutil"] = None
def refuse(thread):
    raise RuntimeError("can't start new thread")
threading.Thread.start = refuse
import numpy as np, dendrostep as ds, dendrostep.progress
warnings.simplefilter("error")
dendrostep.progress.QUIET_SECONDS = 0
points = np.random.default_rng(0).random((9000, 2))
print(len(ds.cluster(points, "single").heights))
print(len(ds.cluster(ds.points(points[:1700], metric="manhattan")).heights))
print("tqdm" in sys.modules, "ipywidgets" in sys.modules)
""")
    assert printed.split() == ["8999", "1699", "True", "False"]


def test_in_a_notebook_the_bar_is_not_error_output(monkeypatch, capsys):
    stream = type("OutStream", (io.StringIO,), {"__module__": "ipykernel.iostream"})()
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with redirect_stdout(stream):
        ds.cluster([1, 2, 4])
    assert "Clustering (ward)" in stream.getvalue() and capsys.readouterr().err == ""
