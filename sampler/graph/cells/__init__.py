"""From the cells of a file or a database to numbers, dates, booleans and tags."""
