"""The examples and simulations behind the Learn screen. All are seeded and small."""
