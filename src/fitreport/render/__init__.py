"""Documents in, HTML and Markdown out. All escaping happens here."""
