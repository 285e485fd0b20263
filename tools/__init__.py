"""Scripts for the book's maintainers."""
