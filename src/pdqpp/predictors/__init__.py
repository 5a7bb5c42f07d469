"""The predictors. A module here that declares one makes it known everywhere."""
