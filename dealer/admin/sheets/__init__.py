"""Reading a spreadsheet so that each cell is either used or named to the user."""
