"""From a proof tree to a Coq script. Nothing here is trusted: Coq rejects a script that is wrong."""
