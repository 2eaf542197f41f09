"""Every method, timed through the Python API, the command line and the window."""
