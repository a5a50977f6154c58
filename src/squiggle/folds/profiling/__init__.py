"""Reading CPU profiles, heap snapshots, source maps and crash reports."""
