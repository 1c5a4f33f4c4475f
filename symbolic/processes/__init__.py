"""The processes in which claims are decided, so that stuck work can be stopped."""
