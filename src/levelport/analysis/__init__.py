"""Questions about levels. They know no engine and no file format."""
