"""Starting and stopping the relay."""
