"""A set for the learning platforms: Moodle XML, and QTI for Canvas."""
