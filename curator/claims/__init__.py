"""What a text asserts, and the Corvin check that compares it with the record."""
