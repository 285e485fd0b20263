"""What the topic packages share. Nothing here is public."""
