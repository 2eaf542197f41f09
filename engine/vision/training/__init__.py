"""Training a cascade by boosting. See docs/training-method.md."""
