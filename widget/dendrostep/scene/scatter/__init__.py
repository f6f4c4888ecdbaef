"""The points: `plane` flattens the data, `placement` fits it to a box, and `panel` draws a step."""
