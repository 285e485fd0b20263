"""The figures of each chapter whose plotting code would bury the idea. One module a chapter."""
