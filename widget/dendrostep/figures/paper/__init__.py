"""A finished tree on ordinary matplotlib figures, and the report that gathers them."""

from dendrostep.figures.paper.dendrogram import plot_tree
from dendrostep.figures.paper.dendrogram_lines import Overlay
from dendrostep.figures.paper.heatmap import plot_heatmap
from dendrostep.figures.paper.report import figure_bytes, report_page
from dendrostep.figures.paper.silhouettes import draw_silhouettes
from dendrostep.figures.paper.tanglegrams import tanglegram
