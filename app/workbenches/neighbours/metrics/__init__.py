"""The pages on distances themselves, and on learning one."""
