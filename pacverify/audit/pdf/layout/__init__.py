"""From the words and rules near a caption to rows, columns and headings."""
