"""The last stage: from `ir` to OpenCL C that a person can read, and the data that it needs."""
