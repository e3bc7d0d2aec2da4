"""Builders and judges that the tests share."""
