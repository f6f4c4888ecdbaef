"""The proximity matrix: a step as a `Table`, and a table as HTML or as a picture."""

from dendrostep.scene.matrix.drawing import table_picture
from dendrostep.scene.matrix.markup import table_css, table_html
from dendrostep.scene.matrix.panel import headers_for, matrix_table, opened_merge
from dendrostep.scene.matrix.rows import item_at, neighbouring_item, shows_items
from dendrostep.scene.matrix.table import Block, Cell, Header, Table
