"""How far does effectiveness vary, shift and yield to spam? After Liu et al. 2025."""
