"""Reading the files that people type, and writing files safely."""
