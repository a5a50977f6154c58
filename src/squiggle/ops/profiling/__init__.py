"""`perf profile`, `heap`, `heapdiff`, `crashes` and `symbolicate`."""
