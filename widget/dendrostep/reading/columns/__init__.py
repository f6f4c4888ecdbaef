"""What each column holds, what it is, and its part in the distance."""
