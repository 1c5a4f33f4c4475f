"""From a table of text cells and a spec to printed bounds, each with its formula and inputs."""
