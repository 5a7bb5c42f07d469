"""Words and terms. Everything here assumes English."""
