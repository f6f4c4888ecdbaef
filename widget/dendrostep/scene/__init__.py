"""A step as plain geometry and text: a pure function of a tree, a step, a focus and a size.

`scene.scene_of` makes a `Scene` from a `Stage` and a `Focus`. Renderers may also use `picture`,
`pens`, `css`, `lettering` and `sizes`, and `matrix` for the table. Import from those modules.
"""
