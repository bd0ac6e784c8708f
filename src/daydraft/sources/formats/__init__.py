"""One module a format. Each fills a `Found` with what a file holds, and knows nothing of the store."""
