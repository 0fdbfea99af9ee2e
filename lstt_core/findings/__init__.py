"""What differs, where and by how much, as records of numbers."""
