"""The steps of the Predict, Validate, Overfit and Columns pages."""
