"""What every dendrostep widget is built from: its root, its markup, its controls and its panels."""

from dendrostep.ui.parts.controls import Button, group_html, list_html
from dendrostep.ui.parts.markup import Actions, Changes, Markup, make_changes
from dendrostep.ui.parts.root import Root, Setting
