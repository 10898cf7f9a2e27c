"""The features of the chained estimators, and their fits."""
