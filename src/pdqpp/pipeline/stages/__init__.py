"""The jobs of each stage. A module has the name of its rule file in workflow/rules/."""
