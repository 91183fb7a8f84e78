"""What a user can ask for, each written once for every interface and engine."""
