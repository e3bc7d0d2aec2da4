"""The public functions, which `levelport` exports and the command line calls."""
