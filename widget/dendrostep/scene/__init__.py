"""A step as plain geometry and text: a pure function of a tree, a step, a focus and a size.

Other folders may import from these modules. Nothing is loaded here, so that a figure for a paper
does not wait for the stepper's panels.

| To | Use |
|---|---|
| Make a scene | `scene`, from a `tree_view`, a `step_view` and `sizes`; or `comparison` |
| Make one part of it | `matrix`, `scatter`, `dendrogram`, `narration`, `axes` |
| Lay it out as a slide | `sheet` |
| Draw it | `picture`, in the styles of `pens` and the `colours` |
"""
