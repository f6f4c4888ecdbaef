"""The panel of points and their outlines. Outside `scene`, use only `panel`."""
