"""What a study is: validated settings, and the tables and strings that users supply."""
