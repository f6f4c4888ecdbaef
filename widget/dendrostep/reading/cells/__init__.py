"""From bytes to cells, and from a cell to its number. Nothing here knows of headers or labels."""
