"""Writers from a `Level` to files. They know no source engine."""
