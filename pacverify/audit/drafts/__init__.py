"""What a paper offers to an audit, and the drafts of specs that a reviewer confirms."""
