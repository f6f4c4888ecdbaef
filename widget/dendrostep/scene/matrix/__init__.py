"""The proximity matrix panel."""
