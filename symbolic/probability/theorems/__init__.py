"""The named rules. Each proves its premises at every use, and gives one relation between forms."""
