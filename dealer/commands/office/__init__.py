"""The office by mail: the commands that begin with "minister", and those that write to em."""
