"""Events, the wire protocol, results and errors."""
