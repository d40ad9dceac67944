"""The modes of Whacky Wit, on the maze."""
