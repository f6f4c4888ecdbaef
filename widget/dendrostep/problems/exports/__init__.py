"""A set for other programs: Moodle XML, QTI for Canvas, and marks for a gradebook."""
