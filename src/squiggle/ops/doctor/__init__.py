"""`doctor`. To add a check, write a function and list it in `static.CHECKS` or `live.CHECKS`."""
