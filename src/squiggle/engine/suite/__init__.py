"""Many flows over one or more devices."""
