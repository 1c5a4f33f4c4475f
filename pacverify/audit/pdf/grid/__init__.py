"""From the words and rules of a panel to rows, columns and headings."""
