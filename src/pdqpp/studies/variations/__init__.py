"""Which wording of a query should be used? After Scells et al. 2018."""
