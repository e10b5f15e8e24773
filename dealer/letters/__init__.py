"""The letters that the Dealer writes. They are made from views, never from the whole state."""
