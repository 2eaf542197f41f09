"""Lessons and presenting. The code says “lecture”, since `Lesson` already names a trace."""
