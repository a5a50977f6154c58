"""Studio: the operations as a local web page. The page itself is in `web/`."""
