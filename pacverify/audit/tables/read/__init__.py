"""From a file to printed bounds and their inputs."""
