"""Problems for a whole class, kept in a folder with their handouts and keys."""
