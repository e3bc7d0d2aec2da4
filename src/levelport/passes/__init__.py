"""Steps from one `Level` to the next. They know no engine."""
