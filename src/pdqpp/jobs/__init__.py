"""What each rule of the workflow runs: read its inputs, call the library, write its outputs."""
