"""Stand-ins for xcrun, AXe, idb and the adb server, whose apps are processes of the native test host."""
