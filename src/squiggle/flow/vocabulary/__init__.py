"""The flow language as tables, which drive the reader, the writer and the JSON schema."""
